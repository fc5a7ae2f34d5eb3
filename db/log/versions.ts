import type { Kind, RecordedChange, Time } from '../../engine/cluster/kinds/index.ts'
import { Decoder } from '../codec/decoder.ts'
import { IDENTITY_COLUMNS, unpackIdentity, type IdentityColumns } from '../codec/identity.ts'
import { malformed } from '../file/errors.ts'
import type { Connection } from '../file/connection.ts'
import { DictionaryReader } from './dictionary.ts'

type Row = [...IdentityColumns, sequence: number, deleted: number, time: Time, body: Buffer]

export const WITH_OBJECT =
  'CROSS JOIN objects o ON o.id = v.object LEFT JOIN objects s ON s.id = o.subject'
const COLUMNS = `${IDENTITY_COLUMNS}, v.sequence, v.deleted, v.time, v.body`
const ONE = `SELECT ${COLUMNS} FROM versions v ${WITH_OBJECT} WHERE v.sequence = ?`
const MANY = `SELECT ${COLUMNS} FROM json_each(?) j
  CROSS JOIN versions v ON v.sequence = j.value ${WITH_OBJECT}`
const BODIES = 'SELECT v.body FROM json_each(?) j CROSS JOIN versions v ON v.sequence = j.value'
const SPAN = `SELECT ${COLUMNS} FROM versions v ${WITH_OBJECT}
  WHERE v.sequence > @after AND v.sequence <= @last
  AND (@kinds IS NULL OR coalesce(o.kind, 'Event') IN (SELECT value FROM json_each(@kinds)))
  ORDER BY v.sequence LIMIT @limit`
// Each version points back at the one before, which spares an index over all of them.
const CHAIN = `WITH RECURSIVE chain (sequence, back) AS (
    SELECT sequence, back FROM versions WHERE sequence = @last
    UNION ALL
    SELECT v.sequence, v.back FROM chain JOIN versions v ON v.sequence = chain.sequence - chain.back
    WHERE chain.back > 0 AND chain.sequence > @after
  )`
const CHAIN_SPAN = `${CHAIN} SELECT sequence FROM chain WHERE sequence > @after AND sequence <= @until`
const CHAIN_AT = `${CHAIN} SELECT sequence FROM chain WHERE sequence <= @after`

/** Rows that are in memory at once while many are read. */
export const BATCH = 1000

/** Reads stored versions back as changes. */
export class Versions {
  readonly sql: Connection
  readonly #decoder: Decoder

  constructor(sql: Connection) {
    this.sql = sql
    this.#decoder = new Decoder(new DictionaryReader(sql).jsonOf)
  }

  one(sequence: number): RecordedChange | undefined {
    const row = this.sql.row<Row>(ONE, sequence)
    return row && this.#decode(row)
  }

  /** In the order given. All must exist. */
  *many(sequences: readonly number[]): Generator<RecordedChange> {
    for (let start = 0; start < sequences.length; start += BATCH) {
      const batch = sequences.slice(start, start + BATCH)
      const rows = this.sql.rows<Row>(MANY, JSON.stringify(batch))
      if (rows.length < batch.length) throw malformed('a version is missing')
      for (const row of rows) yield this.#decode(row)
    }
  }

  /** The first batch of those after one sequence and up to another. */
  batch(after: number, last: number, kinds?: readonly Kind[]): RecordedChange[] {
    const params = { after, last, kinds: kinds ? JSON.stringify(kinds) : null, limit: BATCH }
    return this.sql.rows<Row>(SPAN, params).map((row) => this.#decode(row))
  }

  /** All of those after one sequence and up to another. */
  *between(after: number, last: number): Generator<RecordedChange> {
    for (let batch = this.batch(after, last); batch.length > 0; batch = this.batch(after, last)) {
      yield* batch
      after = batch.at(-1)?.sequence ?? last
    }
  }

  /** Of the object whose last version is `last`, the versions in a span, oldest first. */
  chain(last: number, after: number, until: number): number[] {
    return this.sql.column<number>(CHAIN_SPAN, { last, after, until }).reverse()
  }

  /** Of the object whose last version is `last`, the version that was the last at `sequence`. */
  asOf(last: number, sequence: number): RecordedChange | undefined {
    const found =
      last <= sequence ? last : this.sql.value<number>(CHAIN_AT, { last, after: sequence })
    return found === undefined ? undefined : this.one(found)
  }

  before(sequence: number): RecordedChange | undefined {
    const previous = this.sql.value<number>(
      'SELECT sequence - back FROM versions WHERE sequence = ?',
      sequence
    )
    return previous === undefined ? undefined : this.one(previous)
  }

  /** Tells of each use of a dictionary entry by these versions. */
  visitEntries(sequences: readonly number[], onUse: (entry: number) => void): void {
    const bodies = this.sql.column<Buffer>(BODIES, JSON.stringify(sequences))
    for (const body of bodies) this.#decoder.visitEntries(body, onUse)
  }

  #decode(row: Row): RecordedChange {
    const observedAt = row[7]
    const decoded = this.#decoder.decode(row[8], unpackIdentity(row), observedAt, row[6] === 1)
    return {
      object: decoded[2],
      deleted: row[6] === 1,
      observedAt,
      clusterAt: decoded[1],
      listed: decoded[0],
      sequence: row[5]
    }
  }
}
