import { createReadStream } from 'node:fs'
import { createInterface } from 'node:readline'

/** Level 10 for the files that log scores, without the client's dump of every request. */
export const ORACLE_FLAGS = ['--vmodule=schedule_one=10,generic_scheduler=10,scheduler=3']

/** A placement in the scheduler's own log. */
export interface LoggedPlacement {
  readonly node: string
  /** Empty where it did not score: one feasible node, or a nominated one. */
  readonly totals: Record<string, number>
}

const LINE =
  /\] "(Attempting to schedule|Calculated node's final|Successfully bound)[^"]*" pod="(.*?)"(?: node="(.*?)")?(?: score=(\d+))?/

/** Every placement in a scheduler's log, by "namespace/name". */
export async function readPlacements(logFile: string): Promise<Map<string, LoggedPlacement>> {
  const placements = new Map<string, LoggedPlacement>()
  const scored = new Map<string, Record<string, number>>()
  for await (const line of createInterface({ input: createReadStream(logFile) })) {
    const [, what, pod, node, score] = LINE.exec(line) ?? []
    if (what === 'Attempting to schedule') scored.set(pod, {})
    else if (what === 'Successfully bound') placements.set(pod, { node, totals: scored.get(pod)! })
    else if (what) scored.get(pod)![node] = Number(score)
  }
  return placements
}
