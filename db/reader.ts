import type { Spell } from '../engine/answers/spells/spell.ts'
import type { Disruption, Sample } from '../engine/disruptions/records/record.ts'
import type {
  ClusterEvent,
  ClusterInfo,
  ClusterObject,
  Gap,
  Kind
} from '../engine/cluster/kinds/index.ts'
import type {
  ObjectRef,
  ObjectsByKind,
  Pod,
  RecordedChange,
  Time
} from '../engine/cluster/kinds/index.ts'
import { isKind } from '../engine/cluster/kinds/index.ts'
import type { Snapshot } from '../engine/cluster/snapshot/snapshot.ts'
import { SnapshotCursor } from './cursor.ts'
import { HistoryError, namingFaults } from './file/errors.ts'
import type { Connection } from './file/connection.ts'
import { verifyChecksum } from './file/checksum.ts'
import { bytesOnDisk } from './file/disk.ts'
import { openForReading } from './file/open.ts'
import { aliveAt, aliveAtLastCheckpoint } from './log/alive.ts'
import { sequenceAt, sequencesOf, timeOf, type Period } from './tables/clock.ts'
import {
  eventsAbout,
  eventsRelatedTo,
  findObjects,
  namespacesWithPods,
  lastVersionsOf
} from './log/search.ts'
import type { EventFilter, Found, ObjectFilter } from './log/search.ts'
import { known, unknownKinds } from './log/unknown-kinds.ts'
import { BATCH, Versions } from './log/versions.ts'
import { countDisruptions, findDisruptionMarks, findDisruptions } from './tables/disruptions.ts'
import type { DisruptionFilter, DisruptionMark } from './tables/disruptions.ts'
import { gapsBetween, unrecordedGap } from './tables/gaps.ts'
import { infoAt } from './tables/infos.ts'
import { lastSample, samplesBetween } from './tables/samples.ts'
import { findSpells, spellsSince, type SpellFilter } from './tables/spells.ts'
import { readOrigin, readState, type Origin } from './tables/state.ts'

/** The moments that can be rebuilt. */
export interface HistoryRange {
  readonly from: Time
  readonly to: Time
  /** 0 is the empty state before the first change. */
  readonly firstSequence: number
  readonly lastSequence: number
}

/** Questions about the past. All times are on Berth's clock, and periods include their ends. */
export class HistoryReader {
  readonly sql: Connection
  readonly #versions: Versions
  readonly #cursor: SnapshotCursor
  readonly #beforeRead: (() => void) | undefined

  /** On a read-only connection of its own, beside a writer or not. */
  static open(file: string): HistoryReader {
    return new HistoryReader(namingFaults(file, () => openForReading(file)))
  }

  constructor(sql: Connection, beforeRead?: () => void) {
    this.sql = sql
    this.#versions = new Versions(sql)
    this.#cursor = this.cursor()
    this.#beforeRead = beforeRead
  }

  /** Reads an export or an import whole, and throws if it has changed since it was made. */
  verify(): void {
    namingFaults(this.sql.file, () => verifyChecksum(this.sql.file))
  }

  /** Kinds that another release recorded, which every other query passes over. */
  unknownKinds(): string[] {
    return this.#read(unknownKinds)
  }

  origin(): Origin {
    return this.#read(readOrigin)
  }

  /** From the first `startWatching`, and undefined before it. */
  range(): HistoryRange | undefined {
    const { since, until, horizon, sequence, watching } = this.#read(readState)
    if (watching === 'never' || since === null || until === null) return undefined
    return { from: since, to: until, firstSequence: horizon, lastSequence: sequence }
  }

  /** No recorder has noted that it stopped: one is running, or could not write that. */
  endsWhileWatching(): boolean {
    return this.#read(readState).watching === 'yes'
  }

  bytes(): number {
    return bytesOnDisk(this.sql.file)
  }

  /** The number of objects lately, which costs no rebuild. 0 if they were not counted. */
  roughSize(): number {
    return this.#read(aliveAtLastCheckpoint)
  }

  /** The last change at or before a time. Before the range, its `firstSequence`. */
  sequenceAt(time: Time): number {
    return this.#read((sql) => sequenceAt(sql, time))
  }

  timeOf(sequence: number): Time | undefined {
    return this.#read((sql) => timeOf(sql, sequence))
  }

  infoAt(time: Time): ClusterInfo {
    return this.#read((sql) => infoAt(sql, time))
  }

  /** Everything alive after a change, least recently changed first. */
  objectsAt(sequence: number): ClusterObject[] {
    return this.#read((sql) =>
      Array.from(known(this.#versions.many(aliveAt(sql, sequence))), ({ object }) => object)
    )
  }

  /** The reader's one Snapshot, moved to a moment: see SnapshotCursor. */
  snapshotAt(sequence: number, time?: Time): Snapshot {
    return this.#cursor.moveTo(sequence, time)
  }

  /** For a second moment, beside that of `snapshotAt`. */
  cursor(): SnapshotCursor {
    return new SnapshotCursor(this.#versions, (move) => this.#read(move))
  }

  /** The changes after one and up to another. Of pruned ones, those that outlived the pruning. */
  *changesBetween(after: number, last: number, kinds?: readonly Kind[]): Generator<RecordedChange> {
    for (;;) {
      const batch = this.#read(() => this.#versions.batch(after, last, kinds))
      yield* known(batch)
      if (batch.length < BATCH) return
      after = batch.at(-1)?.sequence ?? last
    }
  }

  /** Oldest first, with the deletion. Not for Events: see `eventsAbout`. */
  versionsOf<T extends ClusterObject = ClusterObject>(
    uid: string,
    period: Period = {}
  ): RecordedChange<T>[] {
    return this.#read((sql) => {
      const [after, until] = sequencesOf(sql, period)
      const lasts = lastVersionsOf(this.#versions, uid)
      const sequences = lasts.flatMap((last) => this.#versions.chain(last, after, until))
      return [...known(this.#versions.many(sequences))] as RecordedChange<T>[]
    })
  }

  /** An object's last change at or before a sequence, which may be its deletion. */
  versionAt(uid: string, sequence: number): RecordedChange | undefined {
    return this.#read(() =>
      lastVersionsOf(this.#versions, uid)
        .map((last) => this.#versions.asOf(last, sequence))
        .find((change) => change !== undefined && isKind(change.object.kind))
    )
  }

  /** The version that a change replaced. */
  versionBefore(sequence: number): RecordedChange | undefined {
    return this.#read(() => this.#versions.before(sequence))
  }

  /** Newest first, ended ones too. */
  find<K extends Exclude<Kind, 'Event'>>(kind: K, filter: ObjectFilter): Found<ObjectsByKind[K]>[] {
    return this.#read(() => findObjects(this.#versions, kind, filter))
  }

  pods(filter: ObjectFilter): Found<Pod>[] {
    return this.find('Pod', filter)
  }

  /** Those in which a pod was ever recorded, deleted ones too. */
  namespaces(): string[] {
    return this.#read(() => namespacesWithPods(this.#versions))
  }

  /** Oldest first, expired ones too. */
  eventsAbout(subject: ObjectRef, filter: EventFilter = {}): RecordedChange<ClusterEvent>[] {
    return this.#read(() => eventsAbout(this.#versions, subject, filter))
  }

  eventsRelatedTo(uid: string, filter: EventFilter = {}): RecordedChange<ClusterEvent>[] {
    return this.#read(() => eventsRelatedTo(this.#versions, uid, filter))
  }

  /** Newest first. */
  disruptions(filter: DisruptionFilter = {}): Disruption[] {
    return this.#read((sql) => findDisruptions(sql, filter))
  }

  disruptionMarks(filter: DisruptionFilter = {}): DisruptionMark[] {
    return this.#read((sql) => findDisruptionMarks(sql, filter))
  }

  countDisruptions(filter: DisruptionFilter = {}): number {
    return this.#read((sql) => countDisruptions(sql, filter))
  }

  disruption(id: string): Disruption | undefined {
    return this.disruptions({ id })[0]
  }

  /** Those that last, and then the last to end first. */
  spells(filter: SpellFilter = {}): Spell[] {
    return this.#read((sql) => findSpells(sql, filter))
  }

  /** From when on waits are known. Undefined for a history that holds no record of them. */
  spellsSince(): Time | undefined {
    return this.#read(spellsSince)
  }

  /** Oldest first. With no key, those of every key. */
  samples(series: string, key: string | undefined, from: Time, to: Time): Sample[] {
    return this.#read((sql) => samplesBetween(sql, series, key, from, to))
  }

  lastSample(series: string, key: string, time: Time): Sample | undefined {
    return this.#read((sql) => lastSample(sql, series, key, time))
  }

  /** Those that overlap a period, oldest first. */
  gaps(from: Time, to: Time): Gap[] {
    return this.#read((sql) => [...gapsBetween(sql, from, to), ...unrecordedGap(sql, to)])
  }

  close(): void {
    this.#cursor.clear()
    this.sql.database.close()
  }

  #read<T>(query: (sql: Connection) => T): T {
    const { sql } = this
    if (!sql.database.open) throw new HistoryError('io', `The history ${sql.file} is closed.`)
    this.#beforeRead?.()
    return namingFaults(sql.file, () => sql.consistently(() => query(sql)))
  }
}
