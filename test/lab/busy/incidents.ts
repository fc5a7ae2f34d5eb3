import { setTimeout as sleep } from 'node:timers/promises'
import { ignoring, keyOf, type Raw } from '../api.ts'
import type { Cluster } from '../cluster.ts'
import type { PressureOptions } from '../kubelet/endings.ts'
import { setTaint } from '../kubelet/nodes.ts'
import { timestamp } from '../kubelet/statuses.ts'
import * as make from '../manifests.ts'
import { cordon, evictablePods, evictAll, scale } from '../operations.ts'
import { waitFor } from '../wait.ts'
import type { Incident } from './scene.ts'

/** How long each incident lasts before it is put right. */
const HOLD_MS = 6000

function runningPod({ api }: Cluster, app: string): Promise<Raw> {
  return waitFor(`a running pod of ${app}`, async () => {
    const query = { labelSelector: `app=${app}`, fieldSelector: 'status.phase=Running' }
    return (await api.list('Pod', query)).find((pod) => !pod.metadata.deletionTimestamp)
  })
}

/** Scales up for a while. With a high priority on a full pool, that preempts. */
export function surge(deployment: string, replicas: number): Incident {
  return async ({ api }) => {
    const { spec } = await api.get('Deployment', deployment)
    await scale(api, deployment, replicas)
    await sleep(2 * HOLD_MS)
    await scale(api, deployment, spec.replicas)
  }
}

export function rollout(deployment: string): Incident {
  return ({ api }) => {
    const annotations = { 'kubectl.kubernetes.io/restartedAt': timestamp() }
    return api.patch('Deployment', deployment, {
      spec: { template: { metadata: { annotations } } }
    })
  }
}

export function drain(node: string): Incident {
  return async ({ api }) => {
    await cordon(api, node)
    await evictAll(api, node)
    await sleep(HOLD_MS)
    await cordon(api, node, false)
  }
}

/** The node of one of the app's pods runs short, and loses that pod and then `more` others. */
export function pressure(app: string, options: PressureOptions, more = 0): Incident {
  return async (cluster) => {
    const first = await runningPod(cluster, app)
    const { nodeName } = first.spec
    await cluster.kubelet.evictForPressure(keyOf(first), options)
    const others = (await evictablePods(cluster.api, nodeName))
      .filter((pod) => pod.status.phase === 'Running')
      .sort((a, b) => a.spec.priority - b.spec.priority)
    for (const pod of others.slice(0, more)) {
      await sleep(2000)
      await cluster.kubelet.evictForPressure(keyOf(pod), options)
    }
    await sleep(HOLD_MS)
    await cluster.kubelet.endPressure(nodeName, options.resource)
  }
}

export function oomKill(app: string): Incident {
  return async (cluster) => cluster.kubelet.oomKill(keyOf(await runningPod(cluster, app)))
}

export function fullEmptyDir(app: string): Incident {
  return async (cluster) => cluster.kubelet.evictForStorage(keyOf(await runningPod(cluster, app)))
}

export function maintenanceTaint(node: string): Incident {
  return async ({ api }) => {
    const taint = { key: 'maintenance', value: 'firmware', effect: 'NoExecute' }
    await setTaint(api, node, { ...taint, timeAdded: timestamp() })
    await sleep(HOLD_MS)
    await setTaint(api, node, taint, false)
  }
}

export function reboot(node: string): Incident {
  return async ({ kubelet }) => {
    await kubelet.shutDown(node)
    await sleep(HOLD_MS)
    await kubelet.revive(node)
  }
}

/** cluster-autoscaler takes the node away, and soon adds one like it. */
export function scaleDown(node: Raw): Incident {
  return async ({ api, kubelet }) => {
    const { name } = node.metadata
    const from = { component: 'cluster-autoscaler' }
    const value = String(Math.floor(Date.now() / 1000))
    await setTaint(api, name, {
      key: 'ToBeDeletedByClusterAutoscaler',
      value,
      effect: 'NoSchedule'
    })
    for (const pod of await evictablePods(api, name)) {
      await kubelet.reporter.podEvent(pod, 'ScaleDown', 'deleting pod for node scale down', from)
    }
    await evictAll(api, name)
    await sleep(HOLD_MS / 2)
    await api.delete('Node', name)
    await sleep(HOLD_MS)
    await api.create(node)
  }
}

export function autoscalerDeclines(app: string, why: string): Incident {
  return async ({ api, kubelet }) => {
    const query = { labelSelector: `app=${app}`, fieldSelector: 'spec.nodeName=' }
    for (const pod of await api.list('Pod', query)) {
      const message = `pod didn't trigger scale-up: ${why}`
      const from = { component: 'cluster-autoscaler' }
      await kubelet.reporter.podEvent(pod, 'NotTriggerScaleUp', message, from)
    }
  }
}

/** Someone sets `nodeName` by hand, on a node without the room. */
export function pinnedDebugPod(nodeName: string, cpu: number): Incident {
  return async ({ api }) => {
    await api.delete('Pod', 'profiler', { gracePeriodSeconds: 0 }).catch(ignoring(404))
    await api.create(make.pod('profiler', { nodeName, cpu, container: 'profiler' }))
  }
}

export function rerun(job: Raw): Incident {
  return ({ api }) => {
    const { name, namespace } = job.metadata
    const spec = { ...job.spec, backoffLimit: 0 }
    return api.create({ ...job, metadata: { generateName: `${name}-`, namespace }, spec })
  }
}
