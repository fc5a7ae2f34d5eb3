// The engine against kube-scheduler on the same cluster, and the queue view against the engine.
import { listOnce } from '../../electron/kube/index.ts'
import { answer } from '../../electron/service/questions/answer.ts'
import { snapshotMoment } from '../../electron/service/moments/snapshot-moment.ts'
import { schedule } from '../../engine/scheduler/index.ts'
import { Snapshot } from '../../engine/cluster/snapshot/snapshot.ts'
import { trim } from '../../engine/cluster/kinds/index.ts'
import * as manifests from '../lab/manifests.ts'
import {
  collectServerGarbage,
  median,
  medianOf,
  metric,
  report,
  resident,
  timed
} from './measure.ts'
import { HOSTNAME, nodeName, ZONE } from './objects.ts'

const WARM_UP = 5
const RUNS = 15
const SHAPES = 50

/** Each run has its own requests and selectors, so that nothing cached for another answers it. */
function probe(constrained, run) {
  const labels = { app: `service-${9 + 50 * run}` }
  const labelSelector = { matchLabels: labels }
  const constraints = {
    topologySpreadConstraints: ['DoNotSchedule', 'ScheduleAnyway'].map((whenUnsatisfiable) => ({
      maxSkew: 5,
      topologyKey: ZONE,
      whenUnsatisfiable,
      labelSelector
    })),
    affinity: {
      podAntiAffinity: {
        requiredDuringSchedulingIgnoredDuringExecution: [{ labelSelector, topologyKey: HOSTNAME }]
      }
    }
  }
  return manifests.pod(`team-9/probe-${run}`, {
    cpu: `${100 + run}m`,
    memory: '256Mi',
    ...(constrained && { labels, spec: constraints })
  })
}

export async function warmMedian(measure) {
  await medianOf(WARM_UP, (run) => measure(RUNS + run))
  return medianOf(RUNS, measure)
}

export async function schedulerTime(cluster, pod) {
  const seconds = async () =>
    metric(await cluster.schedulerMetrics(), 'scheduler_scheduling_algorithm_duration_seconds_sum')
  const key = `${pod.metadata.namespace}/${pod.metadata.name}`
  const before = await seconds()
  await cluster.api.create(pod)
  await cluster.waitForPod(key, ({ spec }) => spec.nodeName)
  const taken = (await seconds()) - before
  await cluster.api.delete('Pod', key, { gracePeriodSeconds: 0 })
  return taken * 1000
}

export async function schedulerBaselines(cluster) {
  await cluster.scheduler.start()
  const plain = await warmMedian((run) => schedulerTime(cluster, probe(false, run)))
  const constrained = await warmMedian((run) => schedulerTime(cluster, probe(true, run)))
  const memory = resident(cluster.scheduler.pid)
  await cluster.scheduler.stop()
  return { plain, constrained, memory }
}

async function queueView(snapshot, pendingPods) {
  const moment = snapshotMoment('live', snapshot, Date.now(), 0)
  const times = { single: [], queue: [], again: [], event: [] }
  for (let run = 0; run < RUNS; run++) {
    const pods = Array.from({ length: pendingPods }, (_, i) => {
      const shape = i % SHAPES
      const cpu = `${70_000 + shape * 20 + run}m`
      const owner = { group: 'apps', kind: 'ReplicaSet', name: `set-${shape}`, uid: `set-${shape}` }
      return { ...trim('Pod', manifests.pod(`team-9/waiting-${i}`, { cpu })), owner }
    })
    const refresh = () =>
      timed(() => answer({ name: 'queue', params: { offset: 0, limit: 200 } }, moment))
    const change = () => pods.forEach((pod) => snapshot.put({ ...pod }))
    change()
    times.queue.push(await refresh())
    snapshot.remove(snapshot.podsOn(nodeName(run)).at(-1))
    times.again.push(await refresh())
    const involvedObject = { kind: 'Pod', namespace: 'team-9', name: 'waiting-0' }
    const metadata = { name: `event-${run}`, namespace: 'team-9' }
    snapshot.put(trim('Event', { metadata, involvedObject, reason: 'Noted', message: '' }))
    times.event.push(await refresh())
    change()
    times.single.push(
      await timed(() => pods.slice(0, SHAPES).forEach((pod) => schedule(snapshot, pod)))
    )
  }
  report(
    `Queue view, ${pendingPods} Pending pods of ${SHAPES} shapes, against ${SHAPES} explanations`,
    median(times.queue),
    'ms',
    median(times.single)
  )
  report('The same after a running pod has gone', median(times.again), 'ms', median(times.queue))
  report('The same after a new Event', median(times.event), 'ms', median(times.queue))
}

export async function explain(cluster, size, scheduler) {
  const { info, objects } = await listOnce({ source: { path: cluster.kubeconfigPath, env: {} } })
  const snapshot = new Snapshot(info, objects)
  await collectServerGarbage(cluster)
  const ours = (constrained) =>
    warmMedian((run) => {
      const pod = trim('Pod', probe(constrained, run))
      return timed(() => schedule(snapshot, pod))
    })
  report('Explain a plain pod, against kube-scheduler', await ours(false), 'ms', scheduler.plain)
  report(
    'Explain a pod with spread and anti-affinity, against kube-scheduler',
    await ours(true),
    'ms',
    scheduler.constrained
  )
  await queueView(snapshot, size.nodes)
}
