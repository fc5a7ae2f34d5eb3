// The parts of a pod that say what it needs.
import type { Raw } from '../../lab/api.ts'
import type { Dice } from './dice.ts'
import { FPGA, GPU, HUGE_PAGES, IMAGE_REFERENCES, type World } from './vocabulary.ts'

const SMALL = {
  cpu: ['0', '10m', '50m', '100m', '0.25', '333m', '500m', '1'],
  memory: ['0', '64Mi', '0.1Gi', '129e6', '256Mi', '700M', '1Gi', '1.5Gi']
}
const LARGE = {
  cpu: ['1500m', '2', '3', '3500m', '6', '7500m', '15', '20'],
  memory: ['1Gi', '3Gi', '7Gi', '14Gi', '30Gi', '90Ti']
}

function resourcesOf(dice: Dice, large: boolean): Raw {
  const sizes = large ? LARGE : SMALL
  const cpu = dice.maybe(large ? 0.9 : 0.75, () => dice.pick(sizes.cpu))
  const memory = dice.maybe(large ? 0.4 : 0.75, () => dice.pick(sizes.memory))
  // These must have a limit, which the API server copies into the request.
  const limits = {
    [GPU]: dice.maybe(0.06, () => dice.pick(['0', '1', '1', '2'])),
    [FPGA]: dice.maybe(0.02, () => '1'),
    [HUGE_PAGES]: (cpu ?? memory) && dice.maybe(0.05, () => dice.pick(['32Mi', '512Mi']))
  }
  const storage = dice.maybe(0.12, () => dice.pick(['1Gi', '6Gi', '30Gi']))
  const amounts = { cpu, memory, 'ephemeral-storage': storage }
  return dice.chance(0.1) ? { limits: { ...limits, ...amounts } } : { requests: amounts, limits }
}

function portsOf(dice: Dice, hostPort: number): Raw[] | undefined {
  return dice.maybe(0.1, () => [
    {
      containerPort: 80,
      hostPort,
      protocol: dice.pick(['TCP', 'TCP', 'TCP', 'UDP']),
      hostIP: dice.pick([undefined, undefined, '0.0.0.0', '10.0.0.1', '10.0.0.2'])
    }
  ])
}

function containerOf(dice: Dice, name: string, position: number, large: boolean): Raw {
  return {
    name: `${name}-${position}`,
    image: dice.pick(IMAGE_REFERENCES),
    resources: resourcesOf(dice, large),
    ports: portsOf(dice, 8080 + position)
  }
}

/** Pod-level requests may not be below the containers' sum, so the containers get little. */
function withPodLevelResources(dice: Dice, spec: Raw): Raw {
  const modest = (container: Raw): Raw => ({
    ...container,
    resources: { requests: dice.pick([{}, {}, { cpu: '50m' }, { memory: '32Mi' }]) }
  })
  const requests = dice.pick([
    { cpu: '700m' },
    { memory: '900Mi' },
    { cpu: '1500m', memory: '2Gi' },
    { cpu: '5', memory: '256Mi' }
  ])
  return {
    ...spec,
    containers: spec.containers.map(modest),
    initContainers: spec.initContainers?.map(modest),
    resources: { requests }
  }
}

export function containerSpec({ dice }: World, large: boolean): Raw {
  const spec = {
    containers: dice.several(1, dice.chance(0.35) ? 3 : 1, (position) =>
      containerOf(dice, 'app', position, large && position === 0)
    ),
    initContainers: dice.maybe(0.3, () =>
      dice.several(1, 3, (position) => ({
        ...containerOf(dice, 'init', position, dice.chance(0.05)),
        restartPolicy: dice.maybe(0.5, () => 'Always')
      }))
    ),
    runtimeClassName: dice.maybe(0.12, () => `sandbox-${dice.between(0, 2)}`)
  }
  return dice.chance(0.1) ? withPodLevelResources(dice, spec) : spec
}

/** The status of a pod whose resources are being changed in place. */
export function resizeStatus({ dice }: World, spec: Raw): Raw {
  const amounts = (): Raw => ({
    cpu: dice.maybe(0.8, () => dice.pick(SMALL.cpu)),
    memory: dice.maybe(0.8, () => dice.pick(SMALL.memory))
  })
  const statusOf = ({ name, image }: Raw): Raw => ({
    ...{ name, image, imageID: image, ready: true, restartCount: 0 },
    resources: dice.maybe(0.85, () => ({ requests: amounts() })),
    allocatedResources: dice.maybe(0.7, amounts)
  })
  const reason = dice.pick([undefined, 'Deferred', 'Infeasible'])
  return {
    containerStatuses: spec.containers.map(statusOf),
    initContainerStatuses: spec.initContainers?.map(statusOf),
    conditions: reason && [{ type: 'PodResizePending', status: 'True', reason }]
  }
}
