import { Recent } from '../../engine/cluster/values/recent.ts'
import { hashOf } from '../codec/identity.ts'
import { malformed } from '../file/errors.ts'
import type { Connection } from '../file/connection.ts'

type Entry = [id: number, json: string, hash: number]

const MOST_AHEAD = 256
/** In characters. */
const [LEAST_CACHED, MOST_CACHED] = [2 ** 21, 2 ** 24]

/** Reads ahead while entries are wanted in the order that they were written, as a list's are. */
export class DictionaryReader {
  readonly #sql: Connection
  /** The last one is next. */
  #ahead: Entry[] = []
  #lastId = 0
  #inARow = 0

  constructor(sql: Connection) {
    this.#sql = sql
  }

  readonly jsonOf = (id: number): string => {
    this.#inARow = id === this.#lastId + 1 ? this.#inARow + 1 : 1
    this.#lastId = id
    if (this.#ahead.at(-1)?.[0] !== id) {
      const last = id + Math.min(MOST_AHEAD, this.#inARow >> 1)
      const query = 'SELECT id, json, hash FROM dictionary WHERE id BETWEEN ? AND ?'
      this.#ahead = this.#sql.rows<Entry>(query, id, last).reverse()
    }
    const [found, json = '', hash] = this.#ahead.pop() ?? []
    if (found !== id) throw malformed(`dictionary entry ${id} is missing`)
    if (hashOf(String(json)) !== hash)
      throw malformed(`dictionary entry ${id} does not match its checksum`)
    return json
  }
}

/** Stores each distinct JSON text once, for as long as some version uses it. */
export class DictionaryWriter {
  readonly #sql: Connection
  readonly #ids = new Recent<string, number>(LEAST_CACHED, (json) => json.length + 100)
  /** Counts reach the disk once a transaction, however many versions share an entry. */
  readonly #uses = new Map<number, number>()
  #lastId: number

  constructor(sql: Connection) {
    this.#sql = sql
    this.#lastId = sql.value<number>('SELECT lastEntry FROM state') ?? 0
  }

  /** A large cluster needs a large cache, and thirty small ones cannot each have one. */
  sizeFor(objects: number): void {
    this.#ids.setLimit(Math.min(MOST_CACHED, Math.max(LEAST_CACHED, 200 * objects)))
  }

  readonly use = (json: string): number => {
    const known = this.#ids.get(json) ?? this.#find(json)
    if (known === undefined) return this.#add(json)
    this.#count(known, 1)
    return known
  }

  readonly release = (id: number): void => this.#count(id, -1)

  /** Must run before each commit. */
  settle(): void {
    for (const [id, change] of this.#uses) {
      this.#sql.run('UPDATE dictionary SET uses = uses + ? WHERE id = ?', change, id)
      if (change < 0) this.#dropIfUnused(id)
    }
    this.#uses.clear()
    this.#sql.run('UPDATE state SET lastEntry = ?', this.#lastId)
  }

  #dropIfUnused(id: number): void {
    const json = this.#sql.value<string>(
      'SELECT json FROM dictionary WHERE id = ? AND uses = 0',
      id
    )
    if (json === undefined) return
    this.#sql.run('DELETE FROM dictionary WHERE id = ?', id)
    this.#ids.delete(json)
  }

  #count(id: number, change: number): void {
    this.#uses.set(id, (this.#uses.get(id) ?? 0) + change)
  }

  #find(json: string): number | undefined {
    const id = this.#sql.value<number>(
      'SELECT id FROM dictionary WHERE hash = ? AND json = ?',
      hashOf(json),
      json
    )
    if (id !== undefined) this.#ids.set(json, id)
    return id
  }

  #add(json: string): number {
    const id = ++this.#lastId
    this.#sql.run('INSERT INTO dictionary VALUES (?, ?, 1, ?)', id, hashOf(json), json)
    this.#ids.set(json, id)
    return id
  }
}
