// Which states the scheduler can have been in. Nothing here looks at what it decided.
import type { Attempt } from './attempts.ts'
import { precedence } from './order.ts'
import { bearsOn } from './relevance.ts'
import type { Step } from './trace.ts'

/** Bindings that follow each other this closely may have waited in line for the rate limit. */
const BACKLOG_GAP_MS = 250
/** How long a change may take to reach the scheduler, and a decision to reach the API. */
const LATENCY_MS = 1000
/** How far the scheduler's watch of one kind may trail its watch of pods. */
const SKEW_MS = 200
/** Placements whose order is in doubt are tried both ways, but only the nearest few. */
const MOST_REORDERED = 4

export interface State {
  /** The scheduler's watches had delivered every change up to this revision... */
  readonly upTo: number
  /** ...but for these. */
  readonly unseen: readonly Step[]
  /** The placements it had made. It counts them whether or not their bindings have shown. */
  readonly placed: ReadonlySet<Attempt>
}

export interface Possibilities {
  readonly likeliest: State
  /** The other states that the evidence allows, likelier ones first. */
  alternatives(): Iterable<State>
  /** Changes that bear on the pod, and that the scheduler may or may not have seen. */
  readonly openChanges: number
  /** Placements that may have come before this decision or after it. */
  readonly openPlacements: number
}

/** When the unbroken run of bindings that leads up to the target began. */
function backlogStart(attempts: readonly Attempt[], target: Attempt): number {
  let start = target.shownAt
  for (const { shownAt, outcome } of attempts.slice(0, attempts.indexOf(target)).reverse()) {
    if (outcome.kind === 'failed' || start - shownAt > BACKLOG_GAP_MS) break
    start = shownAt
  }
  return start
}

/** Pods reach the scheduler in order, so it had seen whatever came before a pod that it held. */
function latestSeen(attempts: Iterable<Attempt>, floor: number): number {
  let latest = floor
  for (const { seen } of attempts) latest = Math.max(latest, seen)
  return latest
}

function subsetsOf<T>(items: readonly T[]): T[][] {
  return items.reduce<T[][]>((sets, item) => [...sets, ...sets.map((set) => [...set, item])], [[]])
}

function toggled<T>(set: ReadonlySet<T>, items: readonly T[]): Set<T> {
  const result = new Set(set)
  for (const item of items) if (!result.delete(item)) result.add(item)
  return result
}

/** Pairs from two ranked lists, those whose ranks add up to least first. */
function* diagonally<A, B>(first: readonly A[], second: readonly B[]): Generator<[A, B]> {
  for (let sum = 0; sum < first.length + second.length - 1; sum++) {
    for (const [rank, b] of second.slice(0, sum + 1).entries()) {
      const a = first[sum - rank]
      if (a !== undefined) yield [a, b]
    }
  }
}

/** The revisions at which the scheduler's view can have stood, nearest to `likeliest` first. */
function cutsAround(likeliest: number, lower: number, open: readonly Step[]): number[] {
  const cuts = [lower, ...open.map((step) => step.revision)]
  const centre = cuts.findLastIndex((cut) => cut <= likeliest)
  return cuts
    .map((cut, index) => ({ cut, distance: Math.abs(index - centre) }))
    .sort((a, b) => a.distance - b.distance)
    .map(({ cut }) => cut)
}

export function possibleStates(
  steps: readonly Step[],
  attempts: readonly Attempt[],
  target: Attempt
): Possibilities {
  const others = attempts
    .filter((attempt) => attempt !== target)
    .map((attempt) => ({ attempt, ...precedence(attempt, target) }))
  const surely = (before: boolean) =>
    others.filter((each) => each.sure && each.before === before).map((each) => each.attempt)
  const placements = others.filter(({ attempt }) => attempt.outcome.kind === 'placed')
  const placed = new Set(placements.filter((each) => each.before).map((each) => each.attempt))
  const distance = (attempt: Attempt) => Math.abs(attempt.shown - target.shown)
  const doubtful = placements
    .filter((each) => !each.sure)
    .map((each) => each.attempt)
    .sort((a, b) => distance(a) - distance(b))

  const longAgo = backlogStart(attempts, target) - LATENCY_MS
  const settled = steps.findLast((step) => step.time < longAgo)?.revision ?? 0
  const lower = latestSeen(surely(true), Math.max(target.seen, settled))
  const upper = surely(false).reduce((least, { shown }) => Math.min(least, shown), target.shown)
  const bindings = new Set<Step>(placements.map(({ attempt }) => attempt.step))
  const matters = (step: Step) => !bindings.has(step) && bearsOn(target.pod, step)
  const open = steps.filter(
    (step) => step.revision > lower && step.revision < upper && matters(step)
  )
  // A new pod is taken as soon as it is seen. One that has failed is woken by a change.
  const cuts = cutsAround(target.queued === undefined ? upper : lower, lower, open)

  const lowerAt = steps.findLast((step) => step.revision <= lower)?.time ?? -Infinity
  const trailing = steps.filter(
    (step) =>
      step.object.kind !== 'Pod' &&
      step.revision <= lower &&
      step.time > lowerAt - SKEW_MS &&
      matters(step)
  )

  function* alternatives(): Generator<State> {
    const orders = subsetsOf(doubtful.slice(0, MOST_REORDERED))
    for (const [upTo, swapped] of diagonally(cuts, orders)) {
      if (upTo === cuts[0] && swapped.length === 0) continue
      yield { upTo, unseen: [], placed: toggled(placed, swapped) }
    }
    for (let count = 1; count <= trailing.length; count++) {
      yield { upTo: lower, unseen: trailing.slice(-count), placed }
    }
  }
  return {
    likeliest: { upTo: cuts[0] ?? lower, unseen: [], placed },
    alternatives,
    openChanges: open.length + trailing.length,
    openPlacements: doubtful.length
  }
}
