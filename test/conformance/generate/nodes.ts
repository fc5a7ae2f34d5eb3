import type { Raw } from '../../lab/api.ts'
import type { Dice } from './dice.ts'
import { BETA_ZONE, FPGA, GPU, HOSTNAME, HUGE_PAGES, IMAGES } from './vocabulary.ts'
import { NODE_LABELS, REGION, ZONE, type World } from './vocabulary.ts'

export const HARD_TAINTS = [
  { key: 'dedicated', value: 'db', effect: 'NoSchedule' },
  { key: 'dedicated', value: 'ml', effect: 'NoExecute' },
  { key: 'spot', effect: 'NoSchedule' }
]
export const SOFT_TAINTS = ['old', 'costly', 'spot'].map((key) => ({
  key,
  value: 'yes',
  effect: 'PreferNoSchedule'
}))

function labelsOf(dice: Dice, name: string): Raw {
  const labels = Object.fromEntries(
    Object.entries(NODE_LABELS).map(([key, values]) => [
      key,
      dice.maybe(0.88, () => dice.pick(values))
    ])
  )
  return {
    ...labels,
    [HOSTNAME]: dice.maybe(0.97, () => (dice.chance(0.95) ? name : `host-${name}`)),
    [BETA_ZONE]: dice.maybe(0.3, () => labels[ZONE]),
    'topology.ebs.csi.aws.com/zone': dice.maybe(0.7, () => labels[ZONE]),
    'topology.gke.io/zone': dice.maybe(0.7, () => labels[ZONE]),
    [REGION]: dice.maybe(0.4, () => 'north')
  }
}

function allocatableOf(dice: Dice): Raw {
  return {
    cpu: dice.pick(['2', '3920m', '4', '4', '7910m', '8', '16']),
    memory: dice.pick(['4Gi', '7901524Ki', '8G', '16Gi', '16Gi', '31.5Gi', '300Ti']),
    pods: dice.pick(['4', '7', '110', '110', '110', '110']),
    'ephemeral-storage': dice.maybe(0.9, () => dice.pick(['10Gi', '47233297124', '100Gi'])),
    [HUGE_PAGES]: dice.maybe(0.5, () => dice.pick(['0', '64Mi', '1Gi'])),
    [GPU]: dice.maybe(0.5, () => dice.pick(['1', '2', '8'])),
    [FPGA]: dice.maybe(0.3, () => '2'),
    'attachable-volumes-aws-ebs': dice.maybe(0.5, () => dice.pick(['0', '1', '2'])),
    'attachable-volumes-gce-pd': dice.maybe(0.5, () => dice.pick(['0', '1', '2'])),
    'attachable-volumes-azure-disk': dice.maybe(0.5, () => dice.pick(['0', '1'])),
    'attachable-volumes-csi-block.example.com': dice.maybe(0.2, () => '1')
  }
}

export function generateNodes({ dice, nodeNames }: World): Raw[] {
  return nodeNames.map((name) => {
    const allocatable = allocatableOf(dice)
    const hard = dice.maybe(0.2, () => dice.some(HARD_TAINTS, 1, 2)) ?? []
    const soft = dice.maybe(0.4, () => dice.some(SOFT_TAINTS, 1, 3)) ?? []
    return {
      kind: 'Node',
      metadata: { name, labels: labelsOf(dice, name) },
      spec: { taints: [...soft, ...hard], unschedulable: dice.chance(0.07) },
      status: { capacity: allocatable, allocatable, images: dice.some(IMAGES, 0, 4) }
    }
  })
}
