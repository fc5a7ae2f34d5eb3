// Sorts the nodes that a pod does not fit: which it was meant for, and which came closest.
import type { Decision, Failure, NodeVerdict, Shortage } from '../framework/index.ts'
import { formatRequirement, formatTaint } from '../selectors/index.ts'
import { freeOf } from './describe.ts'
import { purposeOf } from './taints.ts'

export interface Miss {
  readonly verdict: NodeVerdict
  /** No other node is more plainly one that the pod was meant for. */
  readonly intended: boolean
}

/** Signs that a node belongs to someone else. Each outweighs all those after it together. */
const FOREIGN = {
  narrowedOut: 32,
  otherPool: 16,
  lacksDevice: 8,
  awayFromVolume: 4,
  reserved: 2,
  dedicated: 1
}

function foreignnessOf({ detail }: Failure): number {
  switch (detail.kind) {
    case 'node-affinity':
    case 'node-name':
      return FOREIGN.otherPool
    case 'resources':
      return detail.shortages.some((each) => each.allocatable === 0) ? FOREIGN.lacksDevice : 0
    case 'volume-zone':
      return FOREIGN.awayFromVolume
    case 'volume-binding':
      return detail.problems.some((each) => each.problem === 'volume-affinity')
        ? FOREIGN.awayFromVolume
        : 0
    case 'taints': {
      const purposes = detail.taints.map(purposeOf)
      if (purposes.includes('reserved')) return FOREIGN.reserved
      return purposes.includes('dedicated') ? FOREIGN.dedicated : 0
    }
    default:
      return 0
  }
}

export function shortagesOf({ failures }: NodeVerdict): readonly Shortage[] {
  for (const { detail } of failures) if (detail.kind === 'resources') return detail.shortages
  return []
}

/** The filters failed, plus the largest share of a request that is lacking, as a fraction. */
function distanceOf(verdict: NodeVerdict): number {
  let lacking = 0
  for (const each of shortagesOf(verdict))
    lacking = Math.max(lacking, 1 - freeOf(each) / each.requested)
  return verdict.failures.length + lacking / 2
}

/**
 * The nodes that do not fit: the intended ones first, each part nearest first. It runs for every
 * node of every row of the queue, so it makes one object a node and no arrays.
 */
export function missesOf(decision: Decision): Miss[] {
  const misses = []
  let least = decision.feasibleCount > 0 ? 0 : FOREIGN.narrowedOut - 1
  for (const verdict of decision.nodes) {
    if (verdict.feasible) continue
    let foreignness = verdict.narrowedOut ? FOREIGN.narrowedOut : 0
    for (const failure of verdict.failures) foreignness |= foreignnessOf(failure)
    least = Math.min(least, foreignness)
    misses.push({ verdict, foreignness, distance: distanceOf(verdict), intended: false })
  }
  for (const miss of misses) miss.intended = miss.foreignness <= least
  return misses.sort(
    (a, b) =>
      Number(b.intended) - Number(a.intended) ||
      Number(a.verdict.narrowedOut) - Number(b.verdict.narrowedOut) ||
      a.distance - b.distance
  )
}

function signatureOf({ plugin, reasons, detail }: Failure): string {
  switch (detail.kind) {
    case 'taints':
      // The value of a condition taint is often a timestamp.
      return detail.taints
        .map((taint) => (purposeOf(taint) === 'condition' ? taint.key : formatTaint(taint)))
        .join()
    case 'resources':
      return detail.shortages
        .map(({ resource, requested, allocatable }) => `${resource} ${requested > allocatable}`)
        .join()
    case 'node-affinity':
      return [...detail.selector, ...detail.terms.flat()]
        .map(({ requirement, actual }) => `${formatRequirement(requirement)} ${actual === null}`)
        .join()
    default:
      return `${plugin} ${reasons.join()}`
  }
}

export type MissGroup = readonly [nearest: Miss, ...others: Miss[]]

/** Nodes that fail in the same way, in the order of each group's nearest. */
export function groupMisses(misses: readonly Miss[]): MissGroup[] {
  const groups = new Map<string, [Miss, ...Miss[]]>()
  for (const miss of misses) {
    const { narrowedOut, failures } = miss.verdict
    const key = narrowedOut ? '' : `${miss.intended}\n${failures.map(signatureOf).join('\n')}`
    const group = groups.get(key)
    if (group) group.push(miss)
    else groups.set(key, [miss])
  }
  return [...groups.values()]
}
