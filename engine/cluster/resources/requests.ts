import { conditionOf } from '../kinds/index.ts'
import type { Container, Pod, PodSpec, ResourceList } from '../kinds/index.ts'
import { sameValue } from '../values/same.ts'
import type { Rules } from '../versions/index.ts'
import { isPodLevelResource, type Amounts } from './amounts.ts'
import { exactOf, inWholeSteps, largest, NOTHING, only, overridden } from './exact.ts'
import { rounded, sum, type Exact } from './exact.ts'
import { earlierWithSameResources } from './same-resources.ts'

/** A pod, or a template that stands for one. */
export type PodLike = Pick<Pod, 'spec'> & Partial<Pod>

/** How a pod's request comes about: max(running, initPeak), replaced by podLevel, plus overhead. */
export interface RequestParts {
  readonly containers: readonly {
    readonly name: string
    readonly role: 'container' | 'sidecar' | 'init'
    readonly requests: Amounts
  }[]
  /** Containers and sidecars together. */
  readonly running: Amounts
  /** The largest init container, with the sidecars started before it. */
  readonly initPeak: Amounts
  /** The kubelet's total for the pod, where the scheduler reads it and it is not the spec's. */
  readonly reported: Amounts
  readonly podLevel: Amounts
  readonly overhead: Amounts
  /** A resize is under way, so the status takes part. */
  readonly resizing: boolean
  readonly total: Amounts
}

export type ReadContainer = (container: Container) => Exact

export function isSidecar(initContainer: Container, rules: Rules): boolean {
  return rules.sidecars && initContainer.restartPolicy === 'Always'
}

export function stagesOf(
  spec: PodSpec,
  rules: Rules,
  read: ReadContainer
): { running: Exact; initPeak: Exact } {
  let sidecars = NOTHING
  let initPeak = NOTHING
  for (const container of spec.initContainers ?? []) {
    const step = sum([sidecars, read(container)])
    if (isSidecar(container, rules)) sidecars = step
    else initPeak = largest([initPeak, step])
  }
  return { running: sum([sidecars, ...spec.containers.map(read)]), initPeak }
}

export function podLevelOf(list: ResourceList | undefined, rules: Rules): Exact {
  if (!rules.podLevelResources) return NOTHING
  return only(exactOf(list), isPodLevelResource)
}

function asRead(list: ResourceList | undefined, rules: Rules): Exact {
  return rules.roundsEachContainer ? inWholeSteps(exactOf(list)) : exactOf(list)
}

function hasResizedContainer({ containerStatuses = [] }: PodLike, rules: Rules): boolean {
  return (
    rules.resize &&
    containerStatuses.some(
      (each) => each.requests ?? (rules.resizeComparesTotals && each.allocated)
    )
  )
}

/** Whether the status may change what the pod is charged. */
function readsStatus(pod: PodLike, rules: Rules): boolean {
  const readsTotals = rules.resizeComparesTotals || (rules.podLevelResize && pod.spec.resources)
  return Boolean(readsTotals && pod.statusRequests) || hasResizedContainer(pod, rules)
}

function isInfeasible({ conditions = [] }: PodLike): boolean {
  return conditionOf({ conditions }, 'PodResizePending')?.reason === 'Infeasible'
}

/** What a resize can be charged for: the wish unless it is infeasible, the actual, the granted. */
type Charges = readonly (ResourceList | undefined)[]

function chargesOf(pod: PodLike, container: Container, rules: Rules): Charges {
  const wanted = container.resources?.requests
  const status = pod.containerStatuses?.find(({ name }) => name === container.name)
  const { requests, allocated } = status ?? {}
  const wish = (): ResourceList | undefined => (isInfeasible(pod) ? undefined : wanted)
  if (rules.resizeComparesTotals && (requests ?? allocated)) {
    const actual = Object.keys(requests ?? {})[0] ? requests : allocated
    return [wish(), actual ?? wish(), allocated ?? wish()]
  }
  const runsOn = pod.spec.containers.includes(container) || isSidecar(container, rules)
  if (!rules.resize || !runsOn || !requests) return [wanted, wanted, wanted]
  return [wish(), requests, rules.resizeCountsAllocated ? allocated : undefined]
}

export function containerRequest(pod: PodLike, container: Container, rules: Rules): Exact {
  return largest([...new Set(chargesOf(pod, container, rules))].map((list) => asRead(list, rules)))
}

function podLevelRequest(pod: PodLike, rules: Rules): Exact {
  const wanted = podLevelOf(pod.spec.resources?.requests, rules)
  if (wanted.size === 0 || !rules.podLevelResize || !pod.statusRequests) return wanted
  const charged = largest([
    isInfeasible(pod) ? NOTHING : wanted,
    podLevelOf(pod.statusRequests, rules),
    podLevelOf(pod.statusAllocated, rules)
  ])
  if (rules.podLevelStatusAddsResources) return charged
  return new Map([...wanted.keys()].map((name) => [name, charged.get(name) ?? 0n]))
}

function peakOf(spec: PodSpec, rules: Rules, read: ReadContainer): Exact {
  const { running, initPeak } = stagesOf(spec, rules, read)
  return largest([running, initPeak])
}

/** The kubelet's totals for the whole pod, where they stand for its containers' statuses. */
function reportedTotal({ statusRequests, statusAllocated }: PodLike, rules: Rules) {
  if (!rules.resizeComparesTotals || !statusRequests || !statusAllocated) return undefined
  return largest([exactOf(statusRequests), exactOf(statusAllocated)])
}

/** The containers' request, with `defaults` for each container that does not name a resource. */
function containersRequest(pod: PodLike, rules: Rules, defaults: Exact): Exact {
  const peak = (read: ReadContainer): Exact =>
    peakOf(pod.spec, rules, (each) => overridden(defaults, read(each)))
  if (!rules.resizeComparesTotals || !readsStatus(pod, rules)) {
    return peak((each) => containerRequest(pod, each, rules))
  }
  const total = (source: number): Exact =>
    peak((each) => asRead(chargesOf(pod, each, rules)[source], rules))
  const reported = reportedTotal(pod, rules) ?? largest([total(1), total(2)])
  return isInfeasible(pod) ? reported : largest([total(0), reported])
}

export function exactRequest(pod: PodLike, rules: Rules, defaults = NOTHING): Exact {
  const own = overridden(containersRequest(pod, rules, defaults), podLevelRequest(pod, rules))
  return sum([own, asRead(pod.spec.overhead, rules)])
}

/** Remembers a result for specs that ask for the same, or for a pod whose status counts. */
export function oncePerSpec<T>(
  compute: (pod: PodLike, rules: Rules) => T
): (pod: PodLike, rules: Rules) => T {
  const known = new WeakMap<object, { rules: Rules; value: T }>()
  return (pod, rules) => {
    let key = readsStatus(pod, rules) ? pod : pod.spec
    let entry = known.get(key)
    if (!entry && key === pod.spec) entry = known.get((key = earlierWithSameResources(pod.spec)))
    if (entry?.rules !== rules) known.set(key, (entry = { rules, value: compute(pod, rules) }))
    return entry.value
  }
}

/** What the scheduler reserves for a pod. */
export const podRequests = oncePerSpec((pod, rules) => rounded(exactRequest(pod, rules)))

/** The limits that are set. A container with no limit adds nothing. */
export const podLimits = oncePerSpec(({ spec }, rules) => {
  const containers = peakOf(spec, rules, (container) => exactOf(container.resources?.limits))
  const limits = overridden(containers, podLevelOf(spec.resources?.limits, rules))
  return rounded(sum([limits, only(exactOf(spec.overhead), (name) => Boolean(limits.get(name)))]))
})

export function requestParts(pod: PodLike, rules: Rules): RequestParts {
  const read: ReadContainer = (container) => containerRequest(pod, container, rules)
  const part = (container: Container, role: 'container' | 'sidecar' | 'init') => ({
    name: container.name,
    role,
    requests: rounded(read(container))
  })
  const { running, initPeak } = stagesOf(pod.spec, rules, read)
  const reported = rounded(reportedTotal(pod, rules) ?? NOTHING)
  const podLevel = rounded(podLevelRequest(pod, rules))
  const wishedPodLevel = rounded(podLevelRequest({ spec: pod.spec }, rules))
  const podLevelMoves = Object.keys(wishedPodLevel).some((n) => podLevel[n] !== wishedPodLevel[n])
  return {
    containers: [
      ...(pod.spec.initContainers ?? []).map((each) =>
        part(each, isSidecar(each, rules) ? 'sidecar' : 'init')
      ),
      ...pod.spec.containers.map((each) => part(each, 'container'))
    ],
    running: rounded(running),
    initPeak: rounded(initPeak),
    reported: sameValue(reported, rounded(largest([running, initPeak]))) ? {} : reported,
    podLevel,
    overhead: rounded(exactOf(pod.spec.overhead)),
    resizing: podLevelMoves || hasResizedContainer(pod, rules),
    total: podRequests(pod, rules)
  }
}
