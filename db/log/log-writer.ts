import type { Change, ClusterObject, Kind } from '../../engine/cluster/kinds/index.ts'
import type { RecordedChange, Time } from '../../engine/cluster/kinds/index.ts'
import { Recent } from '../../engine/cluster/values/recent.ts'
import { Encoder } from '../codec/encoder.ts'
import { unpackUid, type Packed } from '../codec/identity.ts'
import type { Connection } from '../file/connection.ts'
import { sizeCache } from '../file/open.ts'
import { readState } from '../tables/state.ts'
import { aliveAt, checkpointIsDue, writeCheckpoint } from './alive.ts'
import { LARGEST_DISORDER_MS, timeOf } from '../tables/clock.ts'
import { DictionaryWriter } from './dictionary.ts'
import {
  beginEvent,
  beginObject,
  continueObject,
  forgetObjects,
  hasVersions,
  isNewName,
  nameHolder,
  rowOfVersion,
  type ObjectRow
} from './objects.ts'
import { BATCH, Versions } from './versions.ts'

const MOST_ROWS = 20_000

/** Appends changes to the log and drops them from its start, inside the caller's transaction. */
export class LogWriter {
  readonly versions: Versions
  readonly #sql: Connection
  readonly #dictionary: DictionaryWriter
  readonly #encoder: Encoder
  /** Each live object's version, by kind and uid. */
  readonly #alive = new Map<string, Map<string, number>>()
  /** By live version. An object that has just changed is soon changed again, or named by an Event. */
  readonly #rows = new Recent<number, ObjectRow>(MOST_ROWS, () => 1)
  #aliveCount = 0
  #cacheSizedFor = 0
  #sequence: number
  #time: Time = -Infinity
  #checkpoint: number

  constructor(sql: Connection) {
    this.#sql = sql
    this.versions = new Versions(sql)
    this.#dictionary = new DictionaryWriter(sql)
    this.#encoder = new Encoder(this.#dictionary.use)
    this.#sequence = readState(sql).sequence
    this.rereadTime()
    this.#checkpoint = sql.value<number>('SELECT max(sequence) FROM checkpoints') ?? 0
    this.#loadAlive()
  }

  get sequence(): number {
    return this.#sequence
  }

  /** As in a Snapshot, a new uid under a live name ends the object that held it, once. */
  record(change: Change): void {
    const { object, deleted } = change
    const arrives = object.kind !== 'Event' && this.liveVersion(object) === undefined
    const newName = arrives && isNewName(this.#sql, object)
    if (arrives && !newName) {
      if (deleted && hasVersions(this.#sql, object)) return
      const holder = deleted ? undefined : nameHolder(this.#sql, object)
      const last = holder === undefined ? undefined : this.versions.one(holder)
      if (last) this.#next({ ...change, object: last.object, deleted: true, listed: true })
    }
    this.#next(change, newName)
  }

  /** Stores a change under a sequence of the caller's, which is higher than any before. */
  append(change: Change, sequence: number, time: Time, newName = false): void {
    const { object, deleted } = change
    const row = this.#advanceRow(object, sequence, newName)
    const { id, identity, previous } = row
    if (!deleted && !change.listed && object.kind !== 'Event') this.#rows.set(sequence, row)
    this.#sql.run(
      'INSERT INTO versions VALUES (?, ?, ?, ?, ?, ?)',
      sequence,
      id,
      previous === null ? null : sequence - previous,
      deleted ? 1 : 0,
      time,
      this.#encoder.encode(change, identity, time)
    )
    if (time < this.#time) this.#sql.run('INSERT INTO clock_steps VALUES (?)', sequence)
    this.#sequence = sequence
    this.#time = time
    this.#setAlive(object.kind, identity.uid, deleted ? undefined : sequence)
  }

  /** Stores a version again with other times, to which its bytes are relative. */
  restamp(change: RecordedChange): void {
    const { sequence, observedAt } = change
    this.versions.visitEntries([sequence], this.#dictionary.release)
    const body = this.#encoder.encode(
      change,
      rowOfVersion(this.#sql, sequence).identity,
      observedAt
    )
    const update = 'UPDATE versions SET time = ?, body = ? WHERE sequence = ?'
    this.#sql.run(update, observedAt, body, sequence)
  }

  liveVersion({ kind, uid }: ClusterObject): number | undefined {
    return this.#alive.get(kind)?.get(uid.toWellFormed())
  }

  liveVersions(): Float64Array {
    const all = new Float64Array(this.#aliveCount)
    let count = 0
    for (const ofKind of this.#alive.values()) {
      for (const sequence of ofKind.values()) all[count++] = sequence
    }
    return all
  }

  checkpointIfDue(): void {
    if (!checkpointIsDue(this.#sequence - this.#checkpoint, this.#aliveCount)) return
    writeCheckpoint(this.#sql, this.#sequence, this.liveVersions())
    this.#checkpoint = this.#sequence
  }

  /** Moves the horizon: drops every version that was no longer true after the change `to`. */
  dropUpTo(horizon: number, to: number): void {
    const span = 'FROM versions WHERE sequence > @horizon AND sequence <= @to'
    const ended = this.#sql.column<number>(`SELECT object ${span} AND deleted`, { horizon, to })
    const dead = this.#sql.column<number>(
      `SELECT sequence FROM versions WHERE sequence IN (
        SELECT sequence - back ${span} UNION ALL SELECT sequence ${span} AND deleted
      )`,
      { horizon, to }
    )
    this.versions.visitEntries(dead, this.#dictionary.release)
    this.#sql.run(
      'DELETE FROM versions WHERE sequence IN (SELECT value FROM json_each(?))',
      JSON.stringify(dead)
    )
    forgetObjects(this.#sql, ended)
    this.#sql.run('DELETE FROM checkpoints WHERE sequence < ?', to)
    this.#sql.run('DELETE FROM clock_steps WHERE sequence <= ?', to)
    this.#sql.run('UPDATE state SET horizon = ?', to)
  }

  /** After the log's times were changed, so that the next change is compared with the right one. */
  rereadTime(): void {
    this.#time = timeOf(this.#sql, this.#sequence) ?? readState(this.#sql).since ?? -Infinity
  }

  /** Must run before each commit. */
  settle(): void {
    this.#dictionary.settle()
    this.#sql.run('UPDATE state SET sequence = ?', this.#sequence)
  }

  #advanceRow(object: ClusterObject, sequence: number, newName: boolean): ObjectRow {
    const live = this.liveVersion(object)
    if (live !== undefined) {
      const stored = this.#rows.get(live) ?? rowOfVersion(this.#sql, live)
      this.#rows.delete(live)
      return continueObject(this.#sql, object, sequence, live, stored)
    }
    if (object.kind !== 'Event') return beginObject(this.#sql, object, sequence, newName)
    const { kind, uid = '' } = object.regarding
    const subject = this.#alive.get(kind)?.get(uid)
    return beginEvent(
      this.#sql,
      object,
      sequence,
      subject === undefined ? undefined : this.#rows.get(subject)
    )
  }

  #next(change: Change, newName = false): void {
    const behind = this.#time - change.observedAt
    const time = behind > 0 && behind <= LARGEST_DISORDER_MS ? this.#time : change.observedAt
    this.append(change, this.#sequence + 1, time, newName)
    this.checkpointIfDue()
  }

  #setAlive(kind: Kind, uid: string, sequence: number | undefined): void {
    let ofKind = this.#alive.get(kind)
    if (!ofKind) this.#alive.set(kind, (ofKind = new Map()))
    this.#aliveCount -= ofKind.size
    if (sequence === undefined) ofKind.delete(uid)
    else ofKind.set(uid, sequence)
    this.#aliveCount += ofKind.size
    if (this.#aliveCount <= 2 * this.#cacheSizedFor) return
    this.#cacheSizedFor = this.#aliveCount
    sizeCache(this.#sql.database, this.#aliveCount)
    this.#dictionary.sizeFor(this.#aliveCount)
  }

  #loadAlive(): void {
    const alive = aliveAt(this.#sql, this.#sequence)
    for (let start = 0; start < alive.length; start += BATCH) {
      const rows = this.#sql.rows<[Kind, Packed, number]>(
        `SELECT coalesce(o.kind, 'Event'), o.uid, v.sequence FROM json_each(?) j
        CROSS JOIN versions v ON v.sequence = j.value CROSS JOIN objects o ON o.id = v.object`,
        JSON.stringify(alive.slice(start, start + BATCH))
      )
      for (const [kind, uid, sequence] of rows) this.#setAlive(kind, unpackUid(uid), sequence)
    }
  }
}
