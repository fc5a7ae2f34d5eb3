import type { Database, Statement } from 'better-sqlite3'

/** A connection that prepares each statement once. */
export class Connection {
  readonly database: Database
  readonly file: string
  readonly statements = new Map<string, Statement>()

  constructor(database: Database, file: string) {
    this.database = database
    this.file = file
  }

  /** Gives the number of rows changed. */
  run(sql: string, ...params: unknown[]): number {
    return this.#prepared(sql).run(...params).changes
  }

  /** The first row, as a tuple. */
  row<Row extends unknown[]>(sql: string, ...params: unknown[]): Row | undefined {
    return this.#prepared(sql).get(...params) as Row | undefined
  }

  rows<Row extends unknown[]>(sql: string, ...params: unknown[]): Row[] {
    return this.#prepared(sql).all(...params) as Row[]
  }

  /** The first column of the first row; undefined for NULL too. */
  value<T>(sql: string, ...params: unknown[]): T | undefined {
    return this.row<[T | null]>(sql, ...params)?.[0] ?? undefined
  }

  column<T>(sql: string, ...params: unknown[]): T[] {
    return this.rows<[T]>(sql, ...params).map(([value]) => value)
  }

  pragma(name: string): number {
    return this.value<number>(`PRAGMA ${name}`) ?? 0
  }

  /** Runs several queries against one state of the file, whatever the writer prunes meanwhile. */
  consistently<T>(read: () => T): T {
    if (this.database.inTransaction) return read()
    this.run('BEGIN')
    try {
      return read()
    } finally {
      this.rollBack()
    }
  }

  rollBack(): void {
    if (this.database.open && this.database.inTransaction) this.run('ROLLBACK')
  }

  #prepared(sql: string): Statement {
    let statement = this.statements.get(sql)
    if (!statement) {
      // Where a bare parameter could change its plan, SQLite prepares the statement again at every
      // call, which costs ten times the query. A unary plus hides the parameter from the planner.
      statement = this.database.prepare(sql.replace(/\?|@\w+/g, '+$&'))
      if (statement.reader) statement.raw()
      this.statements.set(sql, statement)
    }
    return statement
  }
}

/** The conditions whose value is given, joined with AND, and their parameters. */
export function where(conditions: Record<string, unknown>): [sql: string, params: unknown[]] {
  const given = Object.entries(conditions).filter(([, value]) => value !== undefined)
  return [given.map(([sql]) => sql).join(' AND ') || 'true', given.map(([, value]) => value)]
}
