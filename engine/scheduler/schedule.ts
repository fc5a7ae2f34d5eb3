import { gatesOf } from '../cluster/facts/pods.ts'
import { podKey, type Pod } from '../cluster/kinds/index.ts'
import type { Cycle } from './contract/plugin.ts'
import { preempt } from './preemption/preempt.ts'
import type { NodeInfo, Snapshot } from '../cluster/snapshot/snapshot.ts'
import { caveatsOf } from './framework/caveats.ts'
import { withCycle } from './framework/cycle.ts'
import type { Choice, Decision, ScheduleOptions } from './contract/decision.ts'
import type { Failure } from './contract/failure.ts'
import { prepareFilters } from './framework/filters.ts'
import { failureMessage } from './framework/message.ts'
import { chooseByScore, samplingOf, scoreNodes } from './framework/scores.ts'
import { judge, NO_SCORES, type Verdict } from './framework/verdicts.ts'

/** A filter's error on any node ends the attempt, unless the nominated node passed before. */
function errorAmong({ pod }: Cycle, verdicts: readonly Verdict[]): Failure | undefined {
  const broken = verdicts.find((each) => !each.narrowedOut && each.failures[0]?.code === 'Error')
  const isSpared =
    broken && verdicts.some((each) => each.feasible && each.name === pod.nominatedNodeName)
  return isSpared ? undefined : broken?.failures[0]
}

function choiceWithoutScores({ pod }: Cycle, feasible: readonly Verdict[]): Choice | null {
  const nominated = feasible.find(({ name }) => name === pod.nominatedNodeName)
  if (nominated) return { by: 'nominated', nodes: [nominated.name], runnerUp: null }
  if (feasible.length !== 1) return null
  return { by: 'only-feasible', nodes: feasible.map(({ name }) => name), runnerUp: null }
}

function rank(cycle: Cycle, nodes: readonly NodeInfo[], verdicts: readonly Verdict[]): Choice {
  const scores = scoreNodes(cycle, nodes)
  verdicts.forEach((verdict, at) => {
    verdict.scores = scores[at] ?? NO_SCORES
    verdict.total = verdict.scores.reduce((sum, { weighted }) => sum + weighted, 0)
  })
  return chooseByScore(verdicts)
}

function decide(cycle: Cycle, options: ScheduleOptions): Omit<Decision, 'caveats'> {
  const { pod, snapshot } = cycle
  const chosen = options.nodes && [...new Set(options.nodes)].sort()
  const nodes = chosen?.flatMap((name) => snapshot.nodeInfo(name) ?? []) ?? cycle.nodes
  const prepared = prepareFilters(cycle)
  const verdicts = judge(cycle, nodes, prepared)
  const error = prepared.rejection ? undefined : errorAmong(cycle, verdicts)
  if (error) for (const verdict of verdicts) verdict.feasible = false
  const filters = error ? { ...prepared, rejection: error } : prepared
  const feasible = verdicts.filter((verdict) => verdict.feasible)
  const fits = feasible.length > 0

  let choice = choiceWithoutScores(cycle, feasible)
  if (fits && !choice && options.scores !== false) {
    const scored = nodes.filter((_, at) => verdicts[at]?.feasible)
    choice = rank(cycle, scored, feasible)
  }
  const searched = filters.narrowing?.nodes.length ?? snapshot.count('Node')
  return {
    pod: podKey(pod),
    release: cycle.rules.release,
    profile: cycle.profile.schedulerName,
    gates: gatesOf(pod),
    rejection: filters.rejection,
    narrowing: filters.narrowing,
    nodes: verdicts,
    feasibleCount: feasible.length,
    ...(fits ? { message: null, reasons: [] } : failureMessage(cycle, filters, verdicts)),
    choice,
    sampling: samplingOf(cycle, searched, choice?.by === 'nominated' ? 1 : feasible.length),
    preemption: fits || options.preemption === false ? null : preempt(cycle, filters, verdicts)
  }
}

function isScored({ feasibleCount, choice }: Omit<Decision, 'caveats'>): boolean {
  return feasibleCount > 1 && choice?.by !== 'nominated'
}

/** What kube-scheduler would do with a pod, which need not be in the snapshot. */
export function schedule(snapshot: Snapshot, pod: Pod, options: ScheduleOptions = {}): Decision {
  return withCycle(snapshot, pod, (cycle, doubts) => {
    const decision = decide(cycle, options)
    const caveats = caveatsOf(cycle, doubts).filter(
      ({ affects }) =>
        affects === 'verdicts' ||
        (affects === 'scores' ? isScored(decision) : decision.preemption !== null)
    )
    return { ...decision, caveats }
  })
}

/** Filters only: no scores and no preemption. */
export function filterNodes(snapshot: Snapshot, pod: Pod, nodes?: readonly string[]): Decision {
  return schedule(snapshot, pod, { scores: false, preemption: false, nodes })
}

export function fitsOn(snapshot: Snapshot, pod: Pod, nodeName: string): boolean {
  return filterNodes(snapshot, pod, [nodeName]).feasibleCount > 0
}
