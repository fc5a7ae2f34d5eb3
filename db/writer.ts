import { existsSync } from 'node:fs'
import type { Spell } from '../engine/answers/spells/spell.ts'
import type { Disruption } from '../engine/disruptions/records/record.ts'
import type {
  Change,
  ClusterInfo,
  ClusterObject,
  Gap,
  Time
} from '../engine/cluster/kinds/index.ts'
import { asWriteFailure, HistoryError, namingFaults } from './file/errors.ts'
import type { Connection } from './file/connection.ts'
import { bytesOnDisk } from './file/disk.ts'
import { lockForWriting } from './file/lock.ts'
import { IN_MEMORY } from './file/open.ts'
import { mendFuture } from './mend.ts'
import { HistoryReader } from './reader.ts'
import { Recording } from './recording.ts'
import { dropSome, shrinkFile, shrinkSome, type Retention } from './retention.ts'
import { putDisruption, removeDisruption } from './tables/disruptions.ts'
import { HEARTBEAT_MS, putGap, startWatching, stopWatching } from './tables/gaps.ts'
import { putInfo } from './tables/infos.ts'
import { putSample } from './tables/samples.ts'
import { beginSpells, putSpell } from './tables/spells.ts'
import type { Origin } from './tables/state.ts'

/** A burst keeps the caller's timer from firing, and must not put more than this at risk. */
const LONGEST_TRANSACTION_MS = 500
/** Each commit rewrites the index pages that it touched, and a first list can be asked for again. */
const LONGEST_FIRST_LIST_TRANSACTION_MS = 5000
const MOST_OWED = 20_000

/**
 * The one writer of a history. Writes gather in a transaction until `flush`. A fault of the disk
 * never throws from a write: it sets `failure`, and nothing is recorded until `resume`.
 */
export class HistoryWriter {
  readonly file: string
  readonly #origin: Origin
  readonly #unlock: () => void
  #recording: Recording
  #reader: HistoryReader | undefined
  #failure: HistoryError | undefined
  #setAside: string | undefined
  /** Uncommitted writes that no later list could make up for, to be tried again by `resume`. */
  readonly #owed = new Map<string, (sql: Connection) => void>()
  #info: ClusterInfo | undefined
  #watching = false
  #longestTransaction = LONGEST_FIRST_LIST_TRANSACTION_MS
  #begunAt = 0
  #heartbeatAt = -Infinity

  /** Creates the file if need be, and sets a damaged one aside. Throws a HistoryError. */
  static open(file: string, origin: Origin = {}): HistoryWriter {
    return namingFaults(file, () => new HistoryWriter(file, origin))
  }

  private constructor(file: string, origin: Origin) {
    this.file = file
    this.#origin = origin
    this.#unlock = file === IN_MEMORY ? () => undefined : lockForWriting(file)
    try {
      this.#recording = Recording.open(file, origin, 'crashed')
    } catch (error) {
      this.#unlock()
      throw error
    }
    this.#setAside = this.#recording.setAside
  }

  /** Why nothing is being recorded. */
  get failure(): HistoryError | undefined {
    return this.#failure
  }

  /** Where a damaged file was moved. Readers of the old file must be opened again. */
  get setAside(): string | undefined {
    return this.#setAside
  }

  /** Of the last change. */
  get sequence(): number {
    return this.#recording.log.sequence
  }

  /** Shares the writer's connection, so it sees what is not yet flushed. Replaced by `resume`. */
  get reader(): HistoryReader {
    return (this.#reader ??= new HistoryReader(this.#recording.sql, () => {
      if (this.#recording.pending) this.#attempt((recording) => recording.settle())
    }))
  }

  /** A read on which recording depends. Damage gives undefined, and fails as it would a write. */
  read<T>(query: (reader: HistoryReader) => T): T | undefined {
    try {
      return query(this.reader)
    } catch (error) {
      if (!(error instanceof HistoryError) || error.fault !== 'corrupt') throw error
      this.#recording.rollBack()
      this.#failure = error
      return undefined
    }
  }

  /** On disk, with the WAL. */
  bytes(): number {
    return bytesOnDisk(this.file)
  }

  /** Gives the change's sequence. */
  record(change: Change): number {
    this.#write((recording) => {
      recording.log.record(change)
      recording.reach(change.observedAt)
    })
    return this.sequence
  }

  setInfo(info: ClusterInfo, time: Time): void {
    this.#info = info
    this.#write(({ sql }) => putInfo(sql, info, time))
  }

  /** Once the lists are whole: ends the open gap, or begins the recorded range. */
  startWatching(time: Time): void {
    this.#watching = true
    this.#longestTransaction = LONGEST_TRANSACTION_MS
    this.#write((recording) => {
      startWatching(recording.sql, time)
      recording.reach(time)
    })
  }

  /** Opens a gap, unless one is open. */
  stopWatching(time: Time, reason: string): void {
    if (!this.#watching) return
    this.#watching = false
    this.#write((recording) => {
      stopWatching(recording.sql, time, reason)
      recording.reach(time)
    })
  }

  /** For a gap that is known only afterwards, such as a sleep. */
  putGap(gap: Gap): void {
    this.#owe(`gap ${gap.from}`, (sql) => putGap(sql, gap))
  }

  putDisruption(record: Disruption): void {
    this.#owe(`disruption ${record.id}`, (sql) => putDisruption(sql, record))
  }

  removeDisruption(id: string): void {
    this.#owe(`disruption ${id}`, (sql) => removeDisruption(sql, id))
  }

  /** From now on, a time without a spell is one in which nothing waited. */
  beginSpells(time: Time): void {
    this.#write(({ sql }) => beginSpells(sql, time))
  }

  putSpell(spell: Spell): void {
    this.#owe(`spell ${spell.id}`, (sql) => putSpell(sql, spell))
  }

  sample(series: string, key: string, time: Time, value: unknown): void {
    this.#write(({ sql }) => putSample(sql, { series, key, time, value }))
  }

  /** Commits, and notes that Berth was still watching at `now`. Gives `failure`. */
  flush(now?: Time): HistoryError | undefined {
    if (this.#watching && now !== undefined && Math.abs(now - this.#heartbeatAt) >= HEARTBEAT_MS) {
      this.#heartbeatAt = now
      this.#write((recording) => recording.reach(now))
    }
    this.#attempt(({ pending, wal }) => {
      this.#commit()
      if (pending) wal.keepSmall()
    })
    return this.#failure
  }

  /** One step of some milliseconds towards the limits. True when there is more to do. */
  prune(limits: Retention, now: Time): boolean {
    let more = false
    this.#attempt((recording) => {
      const { sql, log, wal } = recording
      this.#commit()
      // Pruning would add to a WAL that a reader holds, and could give nothing back.
      if (!wal.keepSmall()) return
      recording.begin()
      more = dropSome(sql, log, limits, now) || shrinkSome(sql)
      this.#commit()
      if (more) return
      shrinkFile(sql)
      // The cache would otherwise fill with pages that were needed once.
      sql.database.pragma('shrink_memory')
    })
    return more && !this.#failure
  }

  /** Takes back every time after `now`, which the cluster must have confirmed. True if it did. */
  mend(now: Time): boolean {
    let mended = false
    this.#write((recording) => {
      recording.settle()
      mended = mendFuture(recording.sql, recording.log, now)
      this.#commit()
    })
    return mended && !this.#failure
  }

  /**
   * After a failure, tries to record again: stores how the live objects differ from the file's,
   * and the time between as a gap. True when recording.
   */
  resume(objects: Iterable<ClusterObject>, now: Time, clockOffset = 0): boolean {
    if (!this.#failure) return true
    const damaged = this.#failure.fault === 'corrupt' && existsSync(this.file)
    this.#failure = this.#reader = undefined
    this.#attempt(({ sql }) => {
      // Windows cannot move an open file. A sound one stays readable until its successor is open.
      if (damaged) sql.database.close()
      this.#recording = Recording.open(this.file, this.#origin, 'not-recording', damaged)
      sql.database.close()
      this.#setAside = this.#recording.setAside ?? this.#setAside
    })
    this.#write((recording) => {
      if (this.#info) putInfo(recording.sql, this.#info, now)
      recording.catchUp(objects, now, clockOffset)
      for (const write of this.#owed.values()) write(recording.sql)
      if (this.#watching) startWatching(recording.sql, now)
    })
    return this.flush() === undefined
  }

  close(now: Time = Date.now()): void {
    this.stopWatching(now, 'closed')
    this.flush()
    this.#recording.sql.database.close()
    this.#unlock()
  }

  #owe(key: string, write: (sql: Connection) => void): void {
    if (this.#owed.size < MOST_OWED || this.#owed.has(key)) this.#owed.set(key, write)
    this.#write(({ sql }) => write(sql))
  }

  #write(write: (recording: Recording) => void): void {
    this.#attempt((recording) => {
      if (!recording.pending) this.#begunAt = performance.now()
      recording.begin()
      write(recording)
      if (performance.now() - this.#begunAt > this.#longestTransaction) this.#commit()
    })
  }

  #commit(): void {
    this.#recording.commit()
    this.#owed.clear()
  }

  #attempt(run: (recording: Recording) => void): void {
    if (this.#failure) return
    try {
      run(this.#recording)
    } catch (error) {
      // Half a change must never be committed, whatever interrupted it.
      this.#recording.rollBack()
      this.#failure = asWriteFailure(error, this.file)
    }
  }
}
