import { podKey, type HostPort, type Pod } from '../model/index.ts'
import { isSidecar } from '../resources/index.ts'
import type { NodeInfo } from '../snapshot/snapshot.ts'
import type { Rules } from '../versions/index.ts'
import { objection, RESOLVABLE, type FilterPlugin } from './plugin.ts'

const REASON = "node(s) didn't have free ports for the requested pod ports"
const EVERY_ADDRESS = '0.0.0.0'

function hostPortsOf({ spec }: Pod, rules: Rules): HostPort[] {
  const sidecars = spec.initContainers?.filter(
    (each) => rules.sidecarPorts && isSidecar(each, rules)
  )
  return [...(sidecars ?? []), ...spec.containers].flatMap(({ ports }) => ports ?? [])
}

function takenPorts({ pods, rules }: NodeInfo): { port: HostPort; pod: Pod }[] {
  return pods.flatMap((pod) => hostPortsOf(pod, rules).map((port) => ({ port, pod })))
}

function clash(a: HostPort, b: HostPort): boolean {
  if (a.hostPort !== b.hostPort || (a.protocol ?? 'TCP') !== (b.protocol ?? 'TCP')) return false
  const addresses = [a.hostIP ?? EVERY_ADDRESS, b.hostIP ?? EVERY_ADDRESS]
  return addresses[0] === addresses[1] || addresses.includes(EVERY_ADDRESS)
}

export const filterPorts: FilterPlugin = ({ pod, rules }) => {
  const wanted = hostPortsOf(pod, rules)
  if (wanted.length === 0) return {}
  return {
    check(node) {
      const conflicts = node.derived(takenPorts).flatMap((taken) => {
        const port = wanted.find((each) => clash(each, taken.port))
        return port ? [{ port, pod: podKey(taken.pod) }] : []
      })
      if (conflicts.length === 0) return undefined
      return objection(RESOLVABLE, REASON, { kind: 'ports', conflicts })
    }
  }
}
