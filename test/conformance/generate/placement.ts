// The parts of a pod's spec that say where it may go.
import type { Raw } from '../../lab/api.ts'
import type { Dice } from './dice.ts'
import { HARD_TAINTS, SOFT_TAINTS } from './nodes.ts'
import { APPS, NODE_LABELS, POD_LABELS, TOPOLOGY_KEYS, type World } from './vocabulary.ts'

const SET_OPERATORS = ['In', 'In', 'NotIn', 'Exists', 'DoesNotExist']
const POLICIES = [undefined, 'Honor', 'Ignore']

function requirement(dice: Dice, key: string, values: readonly string[]): Raw {
  const operator = dice.pick(SET_OPERATORS)
  return { key, operator, values: operator.endsWith('In') ? dice.some(values, 1, 2) : undefined }
}

function nodeRequirement(dice: Dice): Raw {
  if (dice.chance(0.8)) return requirement(dice, ...dice.pick(Object.entries(NODE_LABELS)))
  return { key: 'generation', operator: dice.pick(['Gt', 'Lt']), values: [dice.pick(['2', '3'])] }
}

function nameField({ dice, nodeNames }: World, operator: string): Raw {
  const name = dice.chance(0.95) ? dice.pick(nodeNames) : 'gone'
  return { key: 'metadata.name', operator, values: [name] }
}

export function nodeTerm(world: World): Raw {
  const { dice } = world
  if (dice.chance(0.04)) return {}
  return {
    matchExpressions: dice.several(1, 2, () => nodeRequirement(dice)),
    matchFields: dice.maybe(0.15, () => [nameField(world, dice.pick(['In', 'NotIn', 'NotIn']))])
  }
}

/** Like a DaemonSet's: each term names a node, so the scheduler narrows its search. */
function namingTerm(world: World): Raw {
  const { dice } = world
  return {
    matchFields: dice.several(1, dice.chance(0.15) ? 2 : 1, () => nameField(world, 'In')),
    matchExpressions: dice.maybe(0.2, () => [nodeRequirement(dice)])
  }
}

export function nodeAffinity(world: World): Raw {
  const { dice } = world
  const term = dice.chance(0.25) ? namingTerm : nodeTerm
  return {
    requiredDuringSchedulingIgnoredDuringExecution: dice.maybe(0.55, () => ({
      nodeSelectorTerms: dice.several(1, 3, () => term(world))
    })),
    preferredDuringSchedulingIgnoredDuringExecution: dice.several(0, 3, () => ({
      weight: dice.between(1, 100),
      preference: nodeTerm(world)
    }))
  }
}

export function nodeSelector({ dice }: World): Raw {
  const [key, values] = dice.pick(Object.entries(NODE_LABELS))
  return { [key]: dice.pick(values) }
}

export function tolerations({ dice }: World): Raw[] {
  return dice.several(1, 3, () => {
    if (dice.chance(0.1))
      return { operator: 'Exists', effect: dice.pick([undefined, 'NoSchedule']) }
    if (dice.chance(0.1)) return { key: 'node.kubernetes.io/unschedulable', operator: 'Exists' }
    const { key, value, effect } = dice.pick<Raw>([...HARD_TAINTS, ...SOFT_TAINTS])
    const match = dice.chance(0.5) ? { operator: 'Exists' } : { value }
    return { key, ...match, effect: dice.maybe(0.6, () => effect) }
  })
}

/** Never about `revision`, which is kept for `matchLabelKeys`: the two may not overlap. */
export function podSelector(dice: Dice, ownApp: string | undefined): Raw {
  if (dice.chance(0.07)) return dice.pick([undefined, {}])
  if (dice.chance(0.7))
    return { matchLabels: { app: (dice.chance(0.6) && ownApp) || dice.pick(APPS) } }
  const keys = dice.some(['app', 'tier'], 1, 2)
  return { matchExpressions: keys.map((key) => requirement(dice, key, POD_LABELS[key]!)) }
}

function podTerm(dice: Dice, app: string | undefined): Raw {
  const labelSelector = podSelector(dice, app)
  const byOwnLabel = dice.pick(['matchLabelKeys', 'mismatchLabelKeys'])
  return {
    labelSelector,
    topologyKey: dice.pick(TOPOLOGY_KEYS),
    namespaces: dice.maybe(0.15, () => dice.some(['shop', 'data', 'tools'], 1, 2)),
    namespaceSelector: dice.maybe(0.25, () =>
      dice.pick([
        {},
        { matchLabels: { team: 'platform' } },
        { matchExpressions: [requirement(dice, 'stage', ['live'])] }
      ])
    ),
    [byOwnLabel]: labelSelector && dice.maybe(0.2, () => ['revision'])
  }
}

export function podAffinity({ dice }: World, app: string | undefined, required: number): Raw {
  return {
    requiredDuringSchedulingIgnoredDuringExecution: dice.maybe(required, () =>
      dice.several(1, dice.chance(0.3) ? 2 : 1, () => podTerm(dice, app))
    ),
    preferredDuringSchedulingIgnoredDuringExecution: dice.several(0, 2, () => ({
      weight: dice.between(1, 100),
      podAffinityTerm: podTerm(dice, app)
    }))
  }
}

/** Without selectors, as a profile's defaults are. */
export function spreadRules({ dice, minor }: World): Raw[] {
  return dice.some(TOPOLOGY_KEYS, 1, 3).map((topologyKey) => {
    const hard = dice.chance(0.45)
    return {
      topologyKey,
      maxSkew: dice.pick([1, 1, 1, 2, 3]),
      whenUnsatisfiable: hard ? 'DoNotSchedule' : 'ScheduleAnyway',
      ...(minor >= 27 && {
        minDomains: hard ? dice.maybe(0.25, () => dice.between(2, 5)) : undefined,
        nodeAffinityPolicy: dice.pick(POLICIES),
        nodeTaintsPolicy: dice.pick(POLICIES)
      })
    }
  })
}

export function spreadConstraints(world: World, app: string | undefined): Raw[] {
  return spreadRules(world).map((rule) => {
    const labelSelector = podSelector(world.dice, app)
    const matchLabelKeys = labelSelector && world.dice.maybe(0.25, () => ['revision'])
    return { ...rule, labelSelector, matchLabelKeys }
  })
}
