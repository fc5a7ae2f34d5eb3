// What a kubelet reports about its node.
import { ignoring, type Api, type Raw } from '../api.ts'
import { waitFor } from '../wait.ts'
import type { StarvedResource } from './endings.ts'
import type { Reporter } from './reporter.ts'
import { condition, timestamp } from './statuses.ts'

const DISK = {
  type: 'DiskPressure',
  taint: 'node.kubernetes.io/disk-pressure',
  pressed: ['HasDiskPressure', 'kubelet has disk pressure'],
  relieved: ['HasNoDiskPressure', 'kubelet has no disk pressure']
}

const PRESSURES = {
  memory: {
    type: 'MemoryPressure',
    taint: 'node.kubernetes.io/memory-pressure',
    pressed: ['HasInsufficientMemory', 'kubelet has insufficient memory available'],
    relieved: ['HasSufficientMemory', 'kubelet has sufficient memory available']
  },
  'ephemeral-storage': DISK,
  inodes: DISK,
  pids: {
    type: 'PIDPressure',
    taint: 'node.kubernetes.io/pid-pressure',
    pressed: ['HasInsufficientPID', 'kubelet has insufficient PID available'],
    relieved: ['HasSufficientPID', 'kubelet has sufficient PID available']
  }
}

/** Adds the taint or takes it away, keeping the others. */
export async function setTaint(api: Api, name: string, taint: Raw, present = true): Promise<void> {
  await waitFor(`the taints of ${name} to hold still`, async () => {
    const { metadata, spec } = await api.get('Node', name)
    const taints = (spec.taints ?? []).filter(
      ({ key, effect }: Raw) => key !== taint.key || effect !== taint.effect
    )
    if (present) taints.push(taint)
    const patch = { metadata: { resourceVersion: metadata.resourceVersion }, spec: { taints } }
    return api.patch('Node', name, patch).catch(ignoring(409))
  })
}

/** The condition, its event, and the taint that the node-lifecycle controller would add. */
export async function setPressure(
  reporter: Reporter,
  name: string,
  resource: StarvedResource,
  pressed: boolean
): Promise<void> {
  const { type, taint, ...states } = PRESSURES[resource]
  const [state, message] = pressed ? states.pressed : states.relieved
  const { status } = await reporter.api.get('Node', name)
  const was = status.conditions?.some((each: Raw) => each.type === type && each.status === 'True')
  if (Boolean(was) === pressed) return
  await setCondition(reporter.api, name, condition(type, pressed, `Kubelet${state}`, message))
  await reporter.nodeEvent(name, `Node${state}`, `Node ${name} status is now: Node${state}`)
  await setTaint(reporter.api, name, { key: taint, effect: 'NoSchedule' }, pressed)
}

export async function setShuttingDown(
  reporter: Reporter,
  name: string,
  down: boolean
): Promise<void> {
  const ready = down
    ? condition('Ready', false, 'KubeletNotReady', 'node is shutting down')
    : condition('Ready', true, 'KubeletReady', 'kubelet is posting ready status')
  const state = down ? 'NodeNotReady' : 'NodeReady'
  if (down) await reporter.nodeEvent(name, 'Shutdown', 'Shutdown manager detected shutdown event')
  await setCondition(reporter.api, name, ready)
  await reporter.nodeEvent(name, state, `Node ${name} status is now: ${state}`)
  const taint = { key: 'node.kubernetes.io/not-ready', effect: 'NoSchedule' }
  await setTaint(reporter.api, name, taint, down)
}

function setCondition(api: Api, name: string, state: Raw): Promise<Raw> {
  return api.patchStatus('Node', name, {
    conditions: [{ ...state, lastHeartbeatTime: timestamp() }]
  })
}

export async function renewLease(api: Api, name: string): Promise<void> {
  const renewTime = new Date().toISOString().replace('Z', '000Z')
  const spec = { holderIdentity: name, leaseDurationSeconds: 40, renewTime }
  const renewed = await api.patch('Lease', `kube-node-lease/${name}`, { spec }).catch(ignoring(404))
  if (renewed) return
  await api.create({ kind: 'Lease', metadata: { name, namespace: 'kube-node-lease' }, spec })
}
