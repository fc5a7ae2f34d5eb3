import { workloadOf } from '../../cluster/facts/owners.ts'
import { briefAnswer } from '../causes/root-cause.ts'
import type { ObjectLink } from '../../cluster/kinds/index.ts'
import type { Pod, Time } from '../../cluster/kinds/index.ts'
import { quickHash } from '../../cluster/values/hash.ts'
import { jsonOf } from '../../cluster/values/intern.ts'
import type { Snapshot } from '../../cluster/snapshot/snapshot.ts'
import type { QueueQuota } from '../../addons/kueue/queue-quotas.ts'
import type { BlockedRow } from './blocked.ts'
import { describePending, type PendingPod, type QueueState, type Waiting } from './state.ts'
import { isOneOfAKind, schedulingKeyOf } from '../../cluster/facts/pods.ts'

/** Identical replicas in the same state. */
export interface QueueRow {
  /** Stable while the row has pods; `pending` takes it to list them. */
  readonly group: string
  /** The one that the scheduler takes first. */
  readonly first: PendingPod
  readonly count: number
  /** All their names, where those were asked for. */
  readonly pods?: readonly string[]
  readonly workload: ObjectLink | null
  readonly priorityClass: string | null
  /** Computed: why it waits, in one sentence. */
  readonly headline: string
  /** The code of its root cause, else the plugin that blocks it, else its state. */
  readonly cause: string
  /** A root cause in a few words. */
  readonly causeLabel?: string
}

export interface QueuePage {
  readonly rows: readonly QueueRow[]
  /** Rows that pass the filter. */
  readonly totalRows: number
  /** Of the whole queue, whatever the filter. */
  readonly totalPods: number
  readonly byState: Partial<Record<QueueState, number>>
  /** The moment on the cluster's clock, to measure waits against. */
  readonly clusterNow: Time
}

/** With what waits before the scheduler. A recorder of an older release sends none of that. */
export interface WholeQueuePage extends QueuePage {
  /** The first few hundred, of `totalBlocked`. */
  readonly blocked?: readonly BlockedRow[]
  readonly totalBlocked?: number
  readonly quotas?: readonly QueueQuota[]
  /** The one that all of this is narrowed to. */
  readonly namespace?: string
}

export interface Group {
  readonly id: string
  readonly members: readonly [Waiting, ...Waiting[]]
}

const hash = (value: object): string => quickHash(jsonOf(value)).toString(36)

/** Replicas with a node differ in what holds them up there, so that is part of their likeness. */
function holdUp(pod: Pod): string {
  return pod.containerStatuses?.find((status) => status.waiting)?.waiting?.reason ?? ''
}

const folded = new WeakMap<readonly Waiting[], readonly Group[]>()

export function foldReplicas(waiting: readonly Waiting[]): readonly Group[] {
  const groups = folded.get(waiting) ?? groupsOf(waiting)
  folded.set(waiting, groups)
  return groups
}

function groupsOf(waiting: readonly Waiting[]): Group[] {
  const groups = new Map<string, { id: string; members: [Waiting, ...Waiting[]] }>()
  for (const each of waiting) {
    // Replicas share a row whatever their nominations, unless they are being bound there.
    const isNominationMoot = each.pod.nominatedNodeName && each.state !== 'binding'
    const waiter = isNominationMoot ? { ...each.pod, nominatedNodeName: undefined } : each.pod
    // Their claims differ in name, and come from one template.
    const pod = waiter.claimStatuses ? { ...waiter, claimStatuses: undefined } : waiter
    const stage = `${each.state}/${holdUp(pod)}`
    // Pods with no owner are nobody's replicas, however alike.
    const key = pod.owner ? `${stage}/${schedulingKeyOf(pod)}` : pod.uid
    const group = groups.get(key)
    if (group) group.members.push(each)
    else {
      const own = !pod.owner || isOneOfAKind(pod) ? pod.uid : ''
      const scope = `${pod.namespace}/${pod.owner?.uid ?? ''}/${stage}/${own}`
      const id = `${scope}/${hash(pod.spec)}/${hash(pod.labels)}`
      groups.set(key, { id, members: [each] })
    }
  }
  return [...groups.values()]
}

export function describeGroup(
  snapshot: Snapshot,
  { id, members }: Group,
  summary = briefAnswer(snapshot, members[0].pod)
): QueueRow {
  const [first] = members
  // The headline names the first pod's node only.
  const namesNode = first.state === 'preempting' || first.state === 'starting'
  const nodes = namesNode
    ? new Set(members.map(({ pod }) => pod.nodeName ?? pod.nominatedNodeName)).size
    : 0
  const others = nodes > 1 ? ` Its replicas wait for ${nodes} nodes in all.` : ''
  return {
    group: id,
    first: describePending(first),
    count: members.length,
    workload: workloadOf(snapshot, first.pod),
    priorityClass: first.pod.spec.priorityClassName ?? null,
    headline: summary.headline + others,
    cause: summary.cause?.code ?? summary.plugin ?? first.state,
    causeLabel: summary.cause?.label
  }
}

export function countByState(waiting: readonly Waiting[]): QueuePage['byState'] {
  const counts: QueuePage['byState'] = {}
  for (const { state } of waiting) counts[state] = (counts[state] ?? 0) + 1
  return counts
}
