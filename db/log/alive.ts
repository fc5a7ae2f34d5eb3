// Which versions were true at a moment. A checkpoint lists them, and one is written whenever the
// changes since the last outnumber half of what is alive. So finding them costs what was alive.
import { BerthError } from '../../engine/errors.ts'
import { ByteReader, ByteWriter } from '../codec/bytes.ts'
import type { Connection } from '../file/connection.ts'
import { readState } from '../tables/state.ts'

const FEWEST_BETWEEN_CHECKPOINTS = 2000

export function checkpointIsDue(changesSince: number, alive: number): boolean {
  return changesSince >= Math.max(FEWEST_BETWEEN_CHECKPOINTS, alive / 2)
}

export function writeCheckpoint(sql: Connection, sequence: number, alive: Float64Array): void {
  const bytes = new ByteWriter()
  let previous = 0
  for (const each of alive.sort()) {
    bytes.unsigned(each - previous)
    previous = each
  }
  sql.run('INSERT INTO checkpoints VALUES (?, ?)', sequence, bytes.take())
}

function readCheckpoint(alive: Buffer): number[] {
  const bytes = new ByteReader(alive)
  const sequences: number[] = []
  for (let sequence = 0; !bytes.done;) sequences.push((sequence += bytes.unsigned()))
  return sequences
}

/** How many objects were alive at the last checkpoint, or 0 without one. */
export function aliveAtLastCheckpoint(sql: Connection): number {
  const alive = sql.value<Buffer>(
    'SELECT alive FROM checkpoints WHERE sequence = (SELECT max(sequence) FROM checkpoints)'
  )
  return alive ? readCheckpoint(alive).length : 0
}

export interface Difference {
  /** Versions that were true at the end and not at the start, in order. */
  readonly begun: number[]
  /** Versions from before the start that were replaced or deleted by the end, in order. */
  readonly ended: number[]
}

/** The net effect of the changes after one sequence and up to another. */
export function differenceBetween(sql: Connection, after: number, last: number): Difference {
  // Two JSON arrays cross from SQLite much faster than a row for each change.
  const [put, replaced] = (
    sql.row<[string, string]>(
      `SELECT json_group_array(sequence) FILTER (WHERE NOT deleted),
        json_group_array(sequence - back) FILTER (WHERE back IS NOT NULL)
      FROM versions WHERE sequence > ? AND sequence <= ?`,
      after,
      last
    ) ?? []
  ).map((json) => JSON.parse(json) as number[]) as [number[], number[]]
  const gone = new Set(replaced)
  return {
    begun: put.filter((sequence) => !gone.has(sequence)),
    ended: replaced.filter((sequence) => sequence <= after).sort((a, b) => a - b)
  }
}

/** An object that came back points at its deletion, which was never true and may be pruned. */
export function withoutDeletions(sql: Connection, sequences: readonly number[]): number[] {
  return sql.column<number>(
    `SELECT v.sequence FROM json_each(?) j CROSS JOIN versions v ON v.sequence = j.value
    WHERE NOT v.deleted`,
    JSON.stringify(sequences)
  )
}

export function requireKept(sql: Connection, sequence: number): void {
  if (sequence >= readState(sql).horizon) return
  throw new BerthError('not-found', 'That moment is older than the oldest one that history keeps.')
}

/** In order. */
export function aliveAt(sql: Connection, sequence: number): number[] {
  requireKept(sql, sequence)
  const checkpoint = sql.row<[number, Buffer]>(
    'SELECT sequence, alive FROM checkpoints WHERE sequence <= ? ORDER BY sequence DESC LIMIT 1',
    sequence
  )
  // Pruning leaves only live versions below the horizon, so the log's start needs no checkpoint.
  if (!checkpoint) return differenceBetween(sql, 0, sequence).begun
  const { begun, ended } = differenceBetween(sql, checkpoint[0], sequence)
  const gone = new Set(ended)
  return readCheckpoint(checkpoint[1])
    .filter((each) => !gone.has(each))
    .concat(begun)
}
