import type { Raw } from '../../lab/api.ts'
import { containerSpec, resizeStatus } from './containers.ts'
import * as placement from './placement.ts'
import { PROFILE_NAMES } from './profiles.ts'
import { podVolumes } from './storage.ts'
import { NAMESPACES, POD_LABELS, PRIORITIES, priorityClassName, type World } from './vocabulary.ts'
import { ownerOf } from './workloads.ts'

/** What pods may refer to. */
export interface Surroundings extends World {
  readonly storage: readonly Raw[]
  readonly groups: readonly Raw[]
}

const EPHEMERAL = {
  name: 'scratch',
  ephemeral: {
    volumeClaimTemplate: {
      spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } }
    }
  }
}

function basePod(world: Surroundings, name: string, large: boolean): Raw {
  const { dice } = world
  const entries = Object.entries(POD_LABELS).filter(([key]) =>
    dice.chance(key === 'app' ? 0.95 : 0.6)
  )
  const labels = Object.fromEntries(entries.map(([key, values]) => [key, dice.pick(values)]))
  const metadata = { name, namespace: dice.pick(NAMESPACES), labels }
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { ...metadata, ownerReferences: ownerOf(world, world.groups, metadata) },
    spec: {
      ...containerSpec(world, large),
      volumes: dice.maybe(0.28, () => podVolumes(world, world.storage, metadata.namespace))
    }
  }
}

function podAffinities(world: World, { metadata }: Raw, often: number, required: number): Raw {
  const side = (): Raw => placement.podAffinity(world, metadata.labels.app, required)
  return {
    podAffinity: world.dice.maybe(often, side),
    podAntiAffinity: world.dice.maybe(often, side)
  }
}

function residentStatus(world: World, pod: Raw, position: number, terminating: boolean): Raw {
  const { dice } = world
  const minute = dice.between(0, 10_000) * 1000 + position
  const preempted = { type: 'DisruptionTarget', status: 'True', reason: 'PreemptionByScheduler' }
  return {
    phase: dice.chance(0.05) && !terminating ? dice.pick(['Succeeded', 'Failed']) : 'Running',
    startTime: new Date(Date.UTC(2000, 0, 1, 0, minute)).toISOString(),
    ...dice.maybe(0.15, () => resizeStatus(world, pod.spec)),
    ...(terminating && dice.chance(0.6) && { conditions: [preempted] })
  }
}

/** A pod that is already on a node, whether or not it would be placed there now. */
export function generateResident(world: Surroundings, position: number): Raw {
  const { dice, nodeNames } = world
  const pod = basePod(world, `resident-${position}`, dice.chance(0.04))
  const terminating = dice.chance(0.07)
  Object.assign(pod.metadata, terminating && { deletionTimestamp: true })
  Object.assign(pod.spec, {
    nodeName: dice.chance(0.98) ? dice.pick(nodeNames) : 'gone',
    priorityClassName: priorityClassName(dice.pick(PRIORITIES.slice(0, -1))),
    affinity: podAffinities(world, pod, 0.09, 0.45)
  })
  return { ...pod, status: residentStatus(world, pod, position, terminating) }
}

/** A pending pod that a node is held for. It matches no node itself, so it stays pending. */
export function generateNominee(world: Surroundings, position: number): Raw {
  const { dice, nodeNames } = world
  const pod = basePod(world, `nominee-${position}`, dice.chance(0.3))
  Object.assign(pod.spec, {
    nodeSelector: { nowhere: 'true' },
    priorityClassName: priorityClassName(dice.pick(PRIORITIES.slice(1, -1))),
    affinity: podAffinities(world, pod, 0.4, 0.8)
  })
  return { ...pod, status: { nominatedNodeName: dice.pick(nodeNames) } }
}

/**
 * 1.23 panics when it adds a nominee to, or takes a victim from, a spread domain that the pod's
 * node affinity excludes. With the top priority and the default filter order it does neither.
 */
function avoidSpreadPanic(spec: Raw): void {
  const required = spec.affinity.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution
  if (!spec.nodeSelector && !required) return
  spec.schedulerName = undefined
  if (spec.topologySpreadConstraints) spec.priorityClassName = priorityClassName(PRIORITIES.at(-1)!)
}

/** A pod to ask about. `nominations` are the nodes worth having been nominated to. */
export function generateProbe(world: Surroundings, position: number, nominations: string[]): Raw {
  const { dice } = world
  const large = dice.chance(0.3)
  const pod = basePod(world, `probe-${position}`, large)
  const priority = dice.pick(large ? PRIORITIES.slice(2) : PRIORITIES)
  Object.assign(pod.spec, {
    schedulerName: dice.maybe(0.4, () => dice.pick(PROFILE_NAMES)),
    priorityClassName: priorityClassName(priority, dice.chance(0.93)),
    nodeSelector: dice.maybe(0.1, () => placement.nodeSelector(world)),
    tolerations: dice.maybe(0.5, () => placement.tolerations(world)),
    affinity: {
      nodeAffinity: dice.maybe(0.35, () => placement.nodeAffinity(world)),
      ...podAffinities(world, pod, 0.22, 0.5)
    },
    topologySpreadConstraints: dice.maybe(0.33, () =>
      placement.spreadConstraints(world, pod.metadata.labels.app)
    )
  })
  if (world.minor < 24) avoidSpreadPanic(pod.spec)
  if (dice.chance(0.04)) pod.spec.volumes = [...(pod.spec.volumes ?? []), EPHEMERAL]
  return { ...pod, status: dice.maybe(0.07, () => ({ nominatedNodeName: dice.pick(nominations) })) }
}
