// Keeps SQLite's write-ahead log small. It can start over only while no reader is using it.
import type { Database } from 'better-sqlite3'
import type { Connection } from './connection.ts'
import { sizeOf } from './disk.ts'

const WAL_BYTES = 8 * 2 ** 20
const PAGE_BYTES = 4096
/** Recording waits meanwhile. */
const PATIENCE_MS = 100

export const walBytes = ({ file }: Connection): number => sizeOf(`${file}-wal`)

/** The size at which the WAL starts over, and to which it is cut after a long read made it grow. */
export function limitWal(database: Database, most = Infinity): void {
  const pages = Math.ceil(Math.min(WAL_BYTES, most) / PAGE_BYTES)
  database.pragma(`wal_autocheckpoint = ${pages}`)
  database.pragma(`journal_size_limit = ${pages * PAGE_BYTES}`)
}

/** Moves the WAL into the file, unless a reader keeps it for longer than `patience` milliseconds. */
export function foldWal(sql: Connection, patience = 0): void {
  const { database } = sql
  const usual = sql.pragma('busy_timeout')
  database.pragma(`busy_timeout = ${patience}`)
  database.pragma('wal_checkpoint(TRUNCATE)')
  database.pragma(`busy_timeout = ${usual}`)
}

/** A question is many short reads in a row, which leave the WAL no moment to start over by itself. */
export class WalKeeper {
  readonly #sql: Connection
  /** The WAL's size then, so that a long read costs only one wait for each step of growth. */
  #waitedAt = 0

  constructor(sql: Connection) {
    this.#sql = sql
  }

  /** Between transactions. False while a reader keeps the WAL at over twice its limit. */
  keepSmall(): boolean {
    const bytes = walBytes(this.#sql)
    const limit = this.#sql.pragma('journal_size_limit')
    if (bytes > 2 * limit) {
      const mayWait = bytes > this.#waitedAt + limit / 2
      if (mayWait) this.#waitedAt = bytes
      foldWal(this.#sql, mayWait ? PATIENCE_MS : 0)
      if (walBytes(this.#sql) === bytes) return false
    }
    this.#waitedAt = 0
    return true
  }
}
