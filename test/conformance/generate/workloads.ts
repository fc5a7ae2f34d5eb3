// What groups pods: Services and controllers for the default spreading, and disruption budgets.
import type { Raw } from '../../lab/api.ts'
import { disruptionBudget, service } from '../../lab/manifests.ts'
import { podSelector } from './placement.ts'
import { APPS, NAMESPACES, type World } from './vocabulary.ts'

function controller({ dice }: World, app: string): Raw {
  const kind = dice.pick(['ReplicaSet', 'ReplicaSet', 'StatefulSet', 'ReplicationController'])
  const labels = { app, revision: dice.maybe(0.4, () => '1') }
  const template = { metadata: { labels }, spec: { containers: [{ name: 'app', image: 'app' }] } }
  const selector = kind === 'ReplicationController' ? labels : { matchLabels: labels }
  const spec = { selector, template, serviceName: kind === 'StatefulSet' ? app : undefined }
  return { kind, metadata: { name: app, namespace: 'shop' }, spec }
}

function budget({ dice }: World, position: number, residents: readonly Raw[]): Raw {
  const made = disruptionBudget(`${dice.pick(NAMESPACES)}/budget-${position}`, {}, {})
  const disrupted = dice.some(residents, 0, 4).map(({ metadata }) => metadata.name)
  return {
    ...made,
    spec: { selector: podSelector(dice, undefined), maxUnavailable: 1 },
    status: {
      disruptionsAllowed: dice.pick([0, 0, 1, 2]),
      disruptedPods: Object.fromEntries(disrupted.map((name) => [name, '2025-01-01T00:00:00Z']))
    }
  }
}

export function generateGroups(world: World): Raw[] {
  const { dice } = world
  const selector = (): Raw =>
    dice.pick([{ app: dice.pick(APPS) }, { app: dice.pick(APPS) }, { tier: 'front' }, undefined])
  return [
    ...dice.several(1, 4, (at) => service(`${dice.pick(NAMESPACES)}/service-${at}`, selector())),
    ...dice.some(APPS, 2, 4).map((app) => controller(world, app))
  ]
}

export function generateBudgets(world: World, residents: readonly Raw[]): Raw[] {
  return world.dice.several(1, 5, (position) => budget(world, position, residents))
}

export function ownerOf({ dice }: World, groups: readonly Raw[], metadata: Raw): Raw[] | undefined {
  const owner = groups.find(
    (group) =>
      group.metadata.name === metadata.labels.app && group.metadata.namespace === metadata.namespace
  )
  if (!owner || dice.chance(0.3)) return undefined
  const {
    kind,
    metadata: { name }
  } = owner
  const apiVersion = kind === 'ReplicationController' ? 'v1' : 'apps/v1'
  return [{ apiVersion, kind, name, uid: `uid-of-${name}`, controller: true }]
}
