// What operators and autoscalers do to a cluster.
import { ignoring, keyOf, type Api, type Raw } from './api.ts'
import { setTaint } from './kubelet/nodes.ts'
import { isFinished } from './kubelet/statuses.ts'
import { waitFor } from './wait.ts'

export function scale(api: Api, deployment: string, replicas: number): Promise<Raw> {
  return api.patch('Deployment', deployment, { spec: { replicas } })
}

export async function cordon(api: Api, node: string, unschedulable = true): Promise<void> {
  await api.patch('Node', node, { spec: { unschedulable } })
  const taint = { key: 'node.kubernetes.io/unschedulable', effect: 'NoSchedule' }
  await setTaint(api, node, taint, unschedulable)
}

/** The node's pods that a drain would evict. */
export async function evictablePods(api: Api, node: string): Promise<Raw[]> {
  const pods = await api.list('Pod', { fieldSelector: `spec.nodeName=${node}` })
  return pods.filter(
    (pod) =>
      !isFinished(pod) &&
      !pod.metadata.deletionTimestamp &&
      pod.metadata.ownerReferences?.[0].kind !== 'DaemonSet'
  )
}

/** Evicts what the disruption budgets allow within the time limit. Returns the pods left. */
export async function evictAll(api: Api, node: string, limitMs = 8000): Promise<Raw[]> {
  const deadline = Date.now() + limitMs
  const evictSome = async () => {
    for (const pod of await evictablePods(api, node)) {
      await api.evict(keyOf(pod)).catch(ignoring(404, 429))
    }
    const left = await evictablePods(api, node)
    return (left.length === 0 || Date.now() > deadline) && left
  }
  return waitFor(`${node} to drain`, evictSome, { intervalMs: 1000 })
}
