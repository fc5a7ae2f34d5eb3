// The runs that take wall-clock time: ten clusters under churn, and an idle hour.
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { listHistories } from '../../db/index.ts'
import { scratchFolder, writeKubeconfig } from '../lab/index.ts'
import * as manifests from '../lab/manifests.ts'
import { servedAt, startRecorder } from '../support/berth.ts'
import { loadedCluster } from './load.ts'
import { median, metric, report, resident } from './measure.ts'
import { template } from './objects.ts'

const MINUTE = 60_000
const CAP_GB = 0.01
const PODS_A_SECOND = 15
const PODS_ALIVE = 100

async function churnUntil(cluster, end) {
  for (let number = 0; Date.now() < end;) {
    const pace = sleep(1000)
    for (const last = number + PODS_A_SECOND; number < last; number++) {
      const { metadata, spec } = template(number % 30)
      await cluster.api.create({ ...manifests.pod(`churn-${number}`, metadata), spec })
      if (number >= PODS_ALIVE) await cluster.api.delete('Pod', `churn-${number - PODS_ALIVE}`)
    }
    await pace
  }
}

/** Ten contexts of one control plane: Berth does the work of ten, and the machine runs one. */
export async function tenClusters() {
  // Events expire within the run, as they do in an hour, or the cluster itself would keep growing.
  const flags = { apiServer: ['--event-ttl=1m'] }
  await using cluster = await loadedCluster({ nodes: 200, pods: 5000, keep: false, flags })
  await cluster.scheduler.start()
  cluster.kubelet.start()
  const contexts = Array.from({ length: 10 }, (_, i) => `cluster-${i}`)
  const kubeconfig = writeKubeconfig(
    join(cluster.folder, 'ten'),
    contexts.map((context) => ({ ...cluster, context }))
  )
  const dataDir = scratchFolder().path
  const recorder = await startRecorder({
    kubeconfig,
    dataDir,
    contexts,
    args: ['--keep-gb', String(CAP_GB)]
  })
  const startedAt = Date.now()
  const samples = []
  const sampling = setInterval(() => {
    const disk = Math.max(...listHistories(dataDir).map(({ bytes }) => bytes)) / 1e6
    samples.push({
      minute: (Date.now() - startedAt) / MINUTE,
      memory: resident(recorder.child.pid),
      disk
    })
  }, 5000)
  await churnUntil(cluster, startedAt + 20 * MINUTE)
  clearInterval(sampling)
  await recorder.stop()

  const memory = (from, to) =>
    median(samples.filter(({ minute }) => minute >= from && minute < to).map((each) => each.memory))
  report(
    'Ten clusters: memory in minutes 15 to 20, against the first 5',
    memory(15, 20),
    'MB',
    memory(0, 5)
  )
  report(
    'Ten clusters: the largest history at any time, against its cap',
    Math.max(...samples.map(({ disk }) => disk)),
    'MB',
    CAP_GB * 1000
  )
  report(
    'Ten clusters: minutes pruned from a history',
    (listHistories(dataDir)[0].range.from - startedAt) / MINUTE,
    ''
  )
}

export async function idleHour() {
  await using cluster = await loadedCluster({ nodes: 20, pods: 200, keep: false })
  const token = 'the-benchmarks-own-token'
  const recorder = await startRecorder({
    kubeconfig: cluster.kubeconfigPath,
    dataDir: scratchFolder().path,
    args: ['--port', '0'],
    env: { BERTH_TOKEN: token }
  })
  const traffic = async () => {
    const text = await (
      await fetch(`${await servedAt(recorder)}/metrics`, {
        headers: { authorization: `Bearer ${token}` }
      })
    ).text()
    return [
      metric(text, 'berth_api_requests_total'),
      metric(text, 'berth_api_received_bytes_total')
    ]
  }
  await sleep(5000)
  const before = await traffic()
  await sleep(60 * MINUTE)
  const after = await traffic()
  await recorder.stop()
  report('An idle hour', after[0] - before[0], 'requests')
  report('Received in it', (after[1] - before[1]) / 1000, 'kB')
}
