import Database from 'better-sqlite3'
import { accessSync, constants, readFileSync, statSync } from 'node:fs'
import { codeOf, HistoryError, malformed } from './errors.ts'
import { addChecksum, removeChecksum } from './checksum.ts'
import { Connection } from './connection.ts'
import { buildAtomically, ensurePrivateFile, sizeOf } from './disk.ts'
import { APPLICATION_ID, FORMAT, formatOf, migrate } from './schema.ts'
import { limitWal } from './wal.ts'

export const IN_MEMORY = ':memory:'

/** Loads the addon into this thread, which the first connection would otherwise do. */
export function loadSqlite(): void {
  new Database(IN_MEMORY).close()
}

/** Closes the database when `use` throws. */
function guarded<T>(database: Database.Database, use: (database: Database.Database) => T): T {
  try {
    return use(database)
  } catch (error) {
    database.close()
    throw error
  }
}

function checked(database: Database.Database, file: string): Connection {
  database.pragma('trusted_schema = OFF')
  database.pragma('cell_size_check = ON')
  const format = formatOf(database)
  if (database.pragma('application_id', { simple: true }) !== APPLICATION_ID || format < 1) {
    throw malformed("it lacks Berth's mark")
  }
  if (format > FORMAT) {
    throw new HistoryError(
      'newer',
      `${file} was written by a newer Berth (format ${format}; this one reads up to ${FORMAT}). ` +
        'It was left untouched: update Berth to open it.'
    )
  }
  return new Connection(database, file)
}

/** A file in WAL mode cannot be read where its WAL cannot be created, but a copy in memory can. */
function copyInMemory(file: string): Database.Database {
  const bytes = readFileSync(file)
  const [writeVersion, readVersion, withoutWal] = [18, 19, 1]
  bytes[writeVersion] = bytes[readVersion] = withoutWal
  return new Database(bytes, { readonly: true })
}

export function openForReading(file: string): Connection {
  if (!statSync(file).isFile()) throw new HistoryError('invalid', `${file} is not a file.`)
  accessSync(file, constants.R_OK)
  const check = (database: Database.Database): Connection => checked(database, file)
  try {
    return guarded(new Database(file, { readonly: true }), check)
  } catch (error) {
    const needsWal = /^SQLITE_(CANTOPEN|READONLY|FULL|IOERR_SHM)/.test(codeOf(error))
    if (!needsWal || sizeOf(`${file}-wal`) > 0) throw error
    return guarded(copyInMemory(file), check)
  }
}

function create(file: string): void {
  buildAtomically(file, (draft) =>
    guarded(new Database(draft), (database) => {
      migrate(database)
      database.pragma('journal_mode = WAL')
      database.close()
    })
  )
}

/** From 1 to 12 MB. A large first sync needs it for its indexes, and thirty small clusters do not. */
export function sizeCache(database: Database.Database, objects: number): void {
  database.pragma(`cache_size = -${Math.min(12_000, Math.max(1000, Math.ceil(objects / 10)))}`)
}

/** The caller holds the lock. */
export function openForWriting(file: string): Connection {
  if (file !== IN_MEMORY) {
    if (sizeOf(file) === 0 && sizeOf(`${file}-wal`) === 0) create(file)
    // Read-only first: merely closing a writable connection would change a newer release's file.
    openForReading(file).database.close()
    ensurePrivateFile(file)
    removeChecksum(file)
  }
  return guarded(new Database(file), (database) => {
    migrate(database)
    database.pragma('journal_mode = WAL')
    // A killed process loses no commit. A power cut may lose the last ones, and damages nothing.
    database.pragma('synchronous = NORMAL')
    limitWal(database)
    sizeCache(database, 0)
    database.pragma('temp_store = MEMORY')
    // So that a row that is replaced leaves `sizes`.
    database.pragma('recursive_triggers = ON')
    return new Connection(database, file)
  })
}

/** Leaves a history as one self-contained file of the current format, with a checksum. */
export function seal(file: string): void {
  guarded(new Database(file), (database) => {
    migrate(database)
    database.pragma('journal_mode = DELETE')
    database.close()
  })
  addChecksum(file)
}
