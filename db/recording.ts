import { sameObject } from '../engine/cluster/values/same.ts'
import type { ClusterObject, Time } from '../engine/cluster/kinds/index.ts'
import { asHistoryError, HistoryError } from './file/errors.ts'
import type { Connection } from './file/connection.ts'
import { setAside } from './file/disk.ts'
import { openForWriting } from './file/open.ts'
import { WalKeeper } from './file/wal.ts'
import { LogWriter } from './log/log-writer.ts'
import { stopWatching } from './tables/gaps.ts'
import { extendRange, readOrigin, readState, writeOrigin, type Origin } from './tables/state.ts'

/** An open file and its pending transaction. After a failed write it is discarded whole. */
export class Recording {
  readonly sql: Connection
  readonly log: LogWriter
  readonly wal: WalKeeper
  /** Where a damaged file was moved to make way for this one. */
  readonly setAside: string | undefined
  #pending = false
  #firstTime: Time | undefined
  #lastTime: Time = -Infinity

  /** `gapReason` explains the time since the last write, if that was made while watching. */
  static open(file: string, origin: Origin, gapReason: string, damaged = false): Recording {
    if (!damaged) {
      try {
        return new Recording(file, origin, gapReason)
      } catch (error) {
        if (asHistoryError(error, file).fault !== 'corrupt') throw error
      }
    }
    return new Recording(file, origin, gapReason, setAside(file))
  }

  private constructor(file: string, origin: Origin, gapReason: string, aside?: string) {
    this.setAside = aside
    this.sql = openForWriting(file)
    this.wal = new WalKeeper(this.sql)
    try {
      this.log = new LogWriter(this.sql)
      this.begin()
      this.#setOrigin(origin)
      const { until } = readState(this.sql)
      if (until !== null) stopWatching(this.sql, until, gapReason)
      this.commit()
    } catch (error) {
      this.sql.database.close()
      throw error
    }
  }

  get pending(): boolean {
    return this.#pending
  }

  begin(): void {
    if (!this.pending) this.sql.run('BEGIN IMMEDIATE')
    this.#pending = true
  }

  rollBack(): void {
    this.#pending = false
    this.sql.rollBack()
  }

  /** Makes a time part of the recorded range. */
  reach(time: Time): void {
    this.#firstTime ??= time
    this.#lastTime = Math.max(this.#lastTime, time)
  }

  /** Brings the `state` row and the dictionary's counts up to date. */
  settle(): void {
    if (!this.pending) return
    this.log.settle()
    if (this.#firstTime !== undefined) extendRange(this.sql, this.#firstTime, this.#lastTime)
    this.#firstTime = undefined
    this.#lastTime = -Infinity
  }

  commit(): void {
    if (!this.pending) return
    this.settle()
    this.sql.run('COMMIT')
    this.#pending = false
  }

  /** Records how the live objects differ from the stored ones, as a list would find it. */
  catchUp(objects: Iterable<ClusterObject>, now: Time, clockOffset: number): void {
    const { log } = this
    const found = { observedAt: now, clusterAt: now + clockOffset, listed: true }
    const vanished = new Set(log.liveVersions())
    const changed: ClusterObject[] = []
    for (const object of objects) {
      const sequence = log.liveVersion(object) ?? 0
      vanished.delete(sequence)
      const stored = log.versions.one(sequence)
      if (!stored || !sameObject(stored.object, object)) changed.push(object)
    }
    for (const { object } of log.versions.many([...vanished])) {
      log.record({ ...found, object, deleted: true })
    }
    for (const object of changed) log.record({ ...found, object, deleted: false })
    this.reach(now)
  }

  #setOrigin(origin: Origin): void {
    const { clusterId } = readOrigin(this.sql)
    if (clusterId !== undefined && clusterId !== (origin.clusterId ?? clusterId)) {
      throw new HistoryError('invalid', `${this.sql.file} is the history of another cluster.`)
    }
    writeOrigin(this.sql, origin)
  }
}
