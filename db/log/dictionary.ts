import { hashOf } from '../codec/identity.ts'
import { Recent } from '../../engine/cluster/values/recent.ts'
import { malformed } from '../file/errors.ts'
import type { Connection } from '../file/connection.ts'

export function entryJson(sql: Connection, id: number): string {
  const row = sql.row<[string, number]>('SELECT json, hash FROM dictionary WHERE id = ?', id)
  if (!row) throw malformed(`dictionary entry ${id} is missing`)
  const [json, hash] = row
  if (hashOf(String(json)) !== hash)
    throw malformed(`dictionary entry ${id} does not match its checksum`)
  return json
}

/** Stores each distinct JSON text once, for as long as some version uses it. */
export class DictionaryWriter {
  readonly #sql: Connection
  readonly #ids = new Recent<string, number>(2 ** 24, (json) => json.length + 100)
  /** Counts reach the disk once a transaction, however many versions share an entry. */
  readonly #uses = new Map<number, number>()
  #lastId: number

  constructor(sql: Connection) {
    this.#sql = sql
    this.#lastId = sql.value<number>('SELECT lastEntry FROM state') ?? 0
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
