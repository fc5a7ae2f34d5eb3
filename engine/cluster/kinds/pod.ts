import type * as Api from '../values/api.ts'
import { withSpec } from '../checks/object-rules.ts'
import { podSpec } from '../checks/pod-rules.ts'
import { withoutCommands } from '../values/commands.ts'
import type { Condition, Meta, OwnerRef, ResourceList, Time } from '../values/common.ts'
import { conditions, ownerOf } from '../values/read-common.ts'
import { fields, number, scalar, shape, stringMap, text, time, type Raw } from '../values/read.ts'
import { sameValue } from '../values/same.ts'
import type { KindDefinition } from './definition.ts'
import type { Container, PodResourceClaim, PodSpec } from './pod-spec.ts'
import { hasEmptyDir, resourceClaims, trimPodSpec } from './trim-pod-spec.ts'

export interface Termination {
  readonly reason?: string
  readonly exitCode?: number
  readonly startedAt?: Time
  readonly finishedAt?: Time
}

export interface ContainerStatus {
  readonly name: string
  readonly init?: true
  /** Absent when 0. */
  readonly restartCount?: number
  readonly waiting?: { readonly reason?: string; readonly message?: string }
  readonly runningSince?: Time
  readonly terminated?: Termination
  readonly lastTerminated?: Termination
  /** `resources.requests`, and `allocatedResources`. Both absent when they only repeat the spec. */
  readonly requests?: ResourceList
  readonly allocated?: ResourceList
}

export interface Pod extends Meta {
  readonly kind: 'Pod'
  readonly owner?: OwnerRef
  readonly spec: PodSpec
  readonly nodeName?: string
  /** The API's copy of a static pod. */
  readonly mirror?: true
  readonly emptyDir?: true
  /** The annotations in which a LimitRange and a VerticalPodAutoscaler say what they set. */
  readonly limitRangerNote?: string
  readonly vpaNote?: string
  /** Its Volcano PodGroup, which an annotation names. */
  readonly volcanoGroup?: string
  readonly deletionGraceSeconds?: number
  readonly phase: string
  readonly reason?: string
  readonly message?: string
  readonly qosClass?: string
  readonly nominatedNodeName?: string
  readonly startTime?: Time
  /** PodScheduled, Ready, DisruptionTarget and PodResizePending only. */
  readonly conditions: readonly Condition[]
  readonly containerStatuses?: readonly ContainerStatus[]
  /** Pod-level `status.resources.requests` and `status.allocatedResources`. */
  readonly statusRequests?: ResourceList
  readonly statusAllocated?: ResourceList
  /** `status.resourceClaimStatuses`: the claims that were made from its templates. */
  readonly claimStatuses?: readonly PodResourceClaim[]
}

/** "namespace/name", as the command line and every answer spell a pod. */
export function podKey(pod: { readonly namespace: string; readonly name: string }): string {
  return `${pod.namespace}/${pod.name}`
}

export function conditionOf(
  object: { readonly conditions: readonly Condition[] },
  type: string
): Condition | undefined {
  return object.conditions.find((condition) => condition.type === type)
}

/** A finished pod holds nothing on its node. */
export function isFinished(pod: Pod): boolean {
  return pod.phase === 'Succeeded' || pod.phase === 'Failed'
}

export const POD_CONDITIONS = ['PodScheduled', 'Ready', 'DisruptionTarget', 'PodResizePending']

const podConditions = conditions(POD_CONDITIONS)

// A termination's message is the container's own output, which may hold anything.
const termination = shape<Termination, Api.V1ContainerStateTerminated>({
  reason: text,
  exitCode: number,
  startedAt: time,
  finishedAt: time
})

const waiting = shape<NonNullable<ContainerStatus['waiting']>, Api.V1ContainerStateWaiting>({
  reason: text,
  message: (raw) => text(withoutCommands(scalar(raw)))
})

type Mutable<T> = { -readonly [K in keyof T]: T[K] }

function containerStatus(
  raw: Raw<Api.V1ContainerStatus>,
  containers: readonly Container[],
  init: boolean
): ContainerStatus {
  const state = fields(raw.state)
  const container = containers.find(({ name }) => name === raw.name)
  const status: Mutable<ContainerStatus> = {
    name: container?.name ?? scalar(raw.name),
    runningSince: time(fields(state.running).startedAt)
  }
  if (init) status.init = true
  if (raw.restartCount) status.restartCount = number(raw.restartCount)
  if (state.waiting) status.waiting = waiting(state.waiting)
  if (state.terminated) status.terminated = termination(state.terminated)
  const lastTerminated = termination(fields(raw.lastState).terminated)
  if (lastTerminated) status.lastTerminated = lastTerminated

  const wanted = container?.resources?.requests ?? {}
  const requests = raw.resources ? (stringMap(fields(raw.resources).requests) ?? {}) : undefined
  const allocated = stringMap(raw.allocatedResources)
  if ([requests, allocated].some((list) => list && !sameValue(list, wanted))) {
    status.requests = requests
    status.allocated = allocated
  }
  return status
}

function containerStatuses(
  status: Raw<Api.V1PodStatus>,
  spec: PodSpec
): ContainerStatus[] | undefined {
  const read = (raw: unknown, init: boolean): ContainerStatus[] => {
    const containers = (init ? spec.initContainers : spec.containers) ?? []
    const all: unknown[] = Array.isArray(raw) ? raw : []
    return all.map((each) => containerStatus(fields(each), containers, init))
  }
  const all = read(status.initContainerStatuses, true).concat(read(status.containerStatuses, false))
  return all.length > 0 ? all : undefined
}

export const POD: KindDefinition<Pod, Api.V1Pod> = {
  kind: 'Pod',
  group: '',
  plural: 'pods',
  versions: ['v1'],
  scope: 'namespace',
  optional: false,
  trim({ meta, metadata, annotations, spec, status }) {
    const trimmed = trimPodSpec(spec)
    // One literal with no spread gives every pod the same compact layout in memory.
    return {
      kind: 'Pod',
      uid: meta.uid,
      name: meta.name,
      namespace: meta.namespace,
      resourceVersion: meta.resourceVersion,
      createdAt: meta.createdAt,
      deletionAt: meta.deletionAt,
      labels: meta.labels,
      owner: ownerOf(metadata),
      spec: trimmed,
      nodeName: text(spec.nodeName),
      mirror: annotations['kubernetes.io/config.mirror'] === undefined ? undefined : true,
      emptyDir: hasEmptyDir(spec),
      limitRangerNote: text(annotations['kubernetes.io/limit-ranger']),
      vpaNote: text(annotations.vpaUpdates),
      volcanoGroup: text(annotations['scheduling.k8s.io/group-name']),
      deletionGraceSeconds: number(metadata.deletionGracePeriodSeconds),
      phase: text(status.phase) ?? 'Pending',
      reason: text(status.reason),
      message: text(status.message),
      qosClass: text(status.qosClass),
      nominatedNodeName: text(status.nominatedNodeName),
      startTime: time(status.startTime),
      conditions: podConditions(status.conditions),
      containerStatuses: containerStatuses(status, trimmed),
      statusRequests: stringMap(fields(status.resources).requests),
      statusAllocated: stringMap(status.allocatedResources),
      claimStatuses: resourceClaims(status.resourceClaimStatuses)
    }
  },
  check: withSpec(podSpec)
}
