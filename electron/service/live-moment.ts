import type { Moment } from './answer.ts'
import { loneMoment } from './lone-moment.ts'
import { gapWarning } from './past-moment.ts'
import type { Recorder } from './recorder.ts'

/** Thrown on the recording thread by a question that turns out to need history. */
export class HistoryNeeded extends Error {}

/** Older use than this says nothing about the present. */
const USAGE_LIFETIME = 600_000

function needsHistory(): never {
  throw new HistoryNeeded()
}

function doubtsOf({ isSynced, gap }: Recorder): string[] {
  if (!isSynced)
    return [
      'The first lists are still arriving, so totals are lower bounds and verdicts may change.'
    ]
  return gap ? [gapWarning(gap)] : []
}

/** The present. `alone`: there is no history file to turn to, so the live state is all there is. */
export function liveMoment(recorder: Recorder, alone: boolean): Moment {
  const { live, gap, latestUsage } = recorder
  const { snapshot, clockOffset, journal } = live
  const now = Date.now()
  const lone = loneMoment('live', snapshot, now, clockOffset)
  const since = journal?.failure ? null : (journal?.writer?.reader.range()?.from ?? null)
  const told = { coverage: { ...lone.coverage, since, gap }, doubts: doubtsOf(recorder) }
  if (alone) return { ...told, context: lone.context }
  const usage = latestUsage && now - latestUsage.at < USAGE_LIFETIME ? latestUsage.byPod : undefined
  return {
    ...told,
    context: {
      snapshot,
      now,
      clockOffset,
      usage,
      get history() {
        return needsHistory()
      },
      get sequence() {
        return needsHistory()
      },
      withSnapshotAt: needsHistory
    }
  }
}
