import { NODE_STATE_SERIES } from '../engine/disruptions/evidence/node-states.ts'
import { USAGE_SERIES } from '../engine/disruptions/evidence/recent-usage.ts'
import type { Time } from '../engine/cluster/kinds/index.ts'
import type { Connection } from './file/connection.ts'
import { sizeOf } from './file/disk.ts'
import { foldWal, limitWal, walBytes } from './file/wal.ts'
import { sequenceAt, timeOf } from './tables/clock.ts'
import type { LogWriter } from './log/log-writer.ts'
import { dropDisruptions, oldestDisruptionTime } from './tables/disruptions.ts'
import { dropGapsBefore } from './tables/gaps.ts'
import { dropInfosBefore } from './tables/infos.ts'
import { dropSamples, oldestSampleTime, seriesNames } from './tables/samples.ts'
import { dropSpells, oldestSpellEnd } from './tables/spells.ts'
import { readState } from './tables/state.ts'

export interface Retention {
  /** Of full state. */
  readonly maxAgeMs: number
  /** Of the file and its WAL. */
  readonly maxBytes: number
}

const DAY_MS = 86_400_000
const YEAR_MS = 366 * DAY_MS

/** Samples that are evidence of disruptions, and are kept as long as those. */
const EVIDENCE_SERIES = [NODE_STATE_SERIES, USAGE_SERIES]
const ROWS_A_STEP = 1000
const LARGEST_RESERVE_BYTES = 64 * 2 ** 20
const SMALL_WAL_BYTES = 2 ** 16
const PAGES_A_STEP = 256

function usedBytes(sql: Connection): number {
  return (sql.pragma('page_count') - sql.pragma('freelist_count')) * sql.pragma('page_size')
}

/** The triggers' estimate, under '' for the records themselves. */
function evidenceBytes(sql: Connection): number {
  const query = 'SELECT total(bytes) FROM sizes WHERE series IN (SELECT value FROM json_each(?))'
  return sql.value<number>(query, JSON.stringify(['', ...EVIDENCE_SERIES])) ?? 0
}

function dropEvidenceBefore(sql: Connection, time: Time): boolean {
  const dropped = EVIDENCE_SERIES.map((series) => dropSamples(sql, series, time, ROWS_A_STEP))
  dropped.push(dropSpells(sql, time, ROWS_A_STEP))
  return dropDisruptions(sql, time, ROWS_A_STEP) > 0 || dropped.some((count) => count > 0)
}

/** The oldest hundredth of the time that evidence spans. */
function dropOldestEvidence(sql: Connection, now: Time): boolean {
  const times = EVIDENCE_SERIES.map((series) => oldestSampleTime(sql, series) ?? Infinity)
  const oldest = Math.min(
    oldestDisruptionTime(sql) ?? Infinity,
    oldestSpellEnd(sql) ?? Infinity,
    ...times
  )
  return oldest < Infinity && dropEvidenceBefore(sql, oldest + Math.max(1, (now - oldest) / 100))
}

/** One step towards `time` being the oldest moment kept. */
function dropStateBefore(sql: Connection, log: LogWriter, time: Time): boolean {
  const { horizon, since } = readState(sql)
  if (since === null) return false
  const goal = sequenceAt(sql, time)
  const to = Math.min(goal, horizon + ROWS_A_STEP)
  const reached = Math.max(since, to === goal ? time : Math.min(time, timeOf(sql, to) ?? time))
  if (to > horizon) log.dropUpTo(horizon, to)
  sql.run('UPDATE state SET since = ?', reached)
  dropInfosBefore(sql, reached)
  const dropped = seriesNames(sql)
    .filter((series) => !EVIDENCE_SERIES.includes(series))
    .map((series) => dropSamples(sql, series, reached, ROWS_A_STEP))
  return to > horizon || dropped.some((count) => count > 0)
}

/** At most a hundredth of the range a step, so that a quiet cluster loses no more than it must. */
function dropOldestState(sql: Connection, log: LogWriter): boolean {
  const { since, until } = readState(sql)
  if (since === null || until === null) return false
  const time = Math.min(until, since + Math.max(1000, (until - since) / 100))
  return dropStateBefore(sql, log, time) || time > since
}

/** Drops a little of what is past the limits, in the caller's transaction. False when none is. */
export function dropSome(sql: Connection, log: LogWriter, limits: Retention, now: Time): boolean {
  const { until } = readState(sql)
  const evidenceCutoff = now - Math.max(YEAR_MS, limits.maxAgeMs)
  dropGapsBefore(sql, evidenceCutoff)
  if (dropEvidenceBefore(sql, evidenceCutoff)) return true
  // The last moment stays, however old: it is what the next list is compared with.
  if (dropStateBefore(sql, log, Math.min(now - limits.maxAgeMs, until ?? now))) return true

  // Room for the WAL, and for what is recorded until the next pruning.
  const reserve = Math.min(LARGEST_RESERVE_BYTES, limits.maxBytes / 4)
  limitWal(sql.database, reserve / 4)
  if (usedBytes(sql) <= limits.maxBytes - reserve) return false
  // Evidence outlives state, but may not crowd all of it out.
  const share = evidenceBytes(sql) / limits.maxBytes
  if (share > 1 / 2) return dropOldestEvidence(sql, now)
  // A limit too small for the live state cannot be met, and is no reason to lose all evidence.
  return dropOldestState(sql, log) || (share > 1 / 10 && dropOldestEvidence(sql, now))
}

/** Gives a few free pages back to the disk, in the caller's transaction. False when none is left. */
export function shrinkSome(sql: Connection): boolean {
  if (sql.pragma('freelist_count') === 0) return false
  sql.database.exec(`PRAGMA incremental_vacuum(${PAGES_A_STEP})`)
  return true
}

/** The file shrinks only when the WAL is folded into it. Never waits for a reader. */
export function shrinkFile(sql: Connection): void {
  if (walBytes(sql) > SMALL_WAL_BYTES || sizeOf(sql.file) > usedBytes(sql)) foldWal(sql)
}
