// The runs that take wall-clock time: many clusters, and an idle hour.
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { HistoryReader, latestHistory, listHistories } from '../../db/index.ts'
import { SettingsStore } from '../../electron/service/fleet/settings-store.ts'
import { scratchFolder, writeKubeconfig } from '../lab/index.ts'
import * as manifests from '../lab/manifests.ts'
import { launchApp } from '../support/app.ts'
import { startRecorder } from '../support/berth.ts'
import { loadedCluster } from './load.ts'
import { median, metric, proportional, report, resident, timed } from './measure.ts'
import { template, withOwnSpec } from './objects.ts'
import { servedRecorder } from './served.ts'
import { catchUp, clustersConnected } from './waits.ts'

const MINUTE = 60_000
const MINUTES = 12
const SPAN = 3
const CAP_GB = 0.01
const PODS_A_SECOND = 15
const PODS_ALIVE = 100

/** Gives the number of pods created. */
async function churnUntil(cluster, end, distinct) {
  let number = 0
  while (Date.now() < end) {
    const pace = sleep(1000)
    for (const last = number + PODS_A_SECOND; number < last; number++) {
      const shared = template(number % 30)
      const { metadata, spec } = distinct ? withOwnSpec(shared, `churn-${number}`) : shared
      await cluster.api.create({ ...manifests.pod(`churn-${number}`, metadata), spec })
      if (number >= PODS_ALIVE) await cluster.api.delete('Pod', `churn-${number - PODS_ALIVE}`)
    }
    await pace
  }
  return number
}

async function inRecorder({ kubeconfig, dataDir, contexts }) {
  const args = ['--keep-gb', String(CAP_GB)]
  const recorder = await startRecorder({ kubeconfig, dataDir, contexts, args })
  return { memory: async () => resident(recorder.child.pid), stop: recorder.stop }
}

/** All of the app's processes, with the overview of every cluster on screen. */
async function inWindow({ kubeconfig, dataDir, contexts }) {
  const preferences = { retention: { days: 30, gigabytes: CAP_GB } }
  new SettingsStore(dataDir).update({ watched: contexts, preferences })
  const { electron, page, close } = await launchApp({ kubeconfig, dataDir })
  await clustersConnected(page, contexts.length)
  const memory = async () => {
    const processes = await electron.evaluate(({ app }) => app.getAppMetrics())
    return processes.reduce((sum, { pid }) => sum + proportional(pid), 0)
  }
  return { memory, stop: close }
}

/** Contexts of one control plane: Berth does the work of many, and the machine runs one. */
function contextsOf(cluster, count) {
  const contexts = Array.from({ length: count }, (_, i) => `cluster-${i}`)
  const kubeconfig = writeKubeconfig(
    join(cluster.folder, `${count}-contexts`),
    contexts.map((context) => ({ ...cluster, context }))
  )
  return { contexts, kubeconfig, dataDir: scratchFolder().path }
}

async function underChurn(count, name, start, { distinct }) {
  // Events expire within the run, as they do in an hour, or the cluster itself would keep growing.
  const flags = { apiServer: ['--event-ttl=1m'] }
  await using cluster = await loadedCluster({
    nodes: 200,
    pods: 5000,
    distinct,
    keep: false,
    flags
  })
  await cluster.scheduler.start()
  cluster.kubelet.start()
  const { contexts, kubeconfig, dataDir } = contextsOf(cluster, count)
  const berth = await start({ kubeconfig, dataDir, contexts })
  const startedAt = Date.now()
  const minute = () => (Date.now() - startedAt) / MINUTE
  const churn = churnUntil(cluster, startedAt + MINUTES * MINUTE, distinct)
  const samples = []
  for (; minute() < MINUTES; await sleep(5000)) {
    const disk = Math.max(...listHistories(dataDir).map(({ bytes }) => bytes)) / 1e6
    samples.push({ minute: minute(), memory: await berth.memory(), disk })
  }
  const created = await churn
  // Memory that stays flat proves nothing unless the work was done.
  const behind = await timed(async () => {
    for (const context of contexts) {
      const history = HistoryReader.open(latestHistory(dataDir, context))
      await catchUp(history, `churn-${created - 1}`, 2 * MINUTE)
      history.close()
    }
  })
  await berth.stop()

  const tell = (work, ...figures) => report(`${count} clusters in ${name}: ${work}`, ...figures)
  const memoryFrom = (from) =>
    median(
      samples
        .filter(({ minute }) => minute >= from && minute < from + SPAN)
        .map((each) => each.memory)
    )
  for (let from = SPAN; from < MINUTES; from += SPAN) {
    tell(
      `memory in minutes ${from} to ${from + SPAN}, against the first ${SPAN}`,
      memoryFrom(from),
      'MB',
      memoryFrom(0)
    )
  }
  const largest = Math.max(...samples.map(({ disk }) => disk))
  tell('the largest history at any time, against its cap', largest, 'MB', CAP_GB * 1000)
  const ranges = listHistories(dataDir).map(({ range }) => range)
  tell('until the last pod is in every history', behind / 1000, 's')
  tell('pods created and deleted', created / MINUTES / 60, 'a second')
  tell(
    'the fewest changes that one recorded',
    Math.min(...ranges.map(({ lastSequence }) => lastSequence)),
    ''
  )
  tell('minutes pruned from one', (ranges[0].from - startedAt) / MINUTE, '')
}

export const thirtyClusters = (size) => underChurn(30, 'the recorder', inRecorder, size)
export const tenClustersInWindow = (size) => underChurn(10, 'the window', inWindow, size)

export async function idleClusters({ distinct }) {
  await using cluster = await loadedCluster({ nodes: 20, pods: 200, distinct, keep: false })
  async function memoryWith(count) {
    const recorder = await inRecorder(contextsOf(cluster, count))
    // By then, the threads that judged what waits at the start have ended.
    await sleep(2.5 * MINUTE)
    const memory = await recorder.memory()
    await recorder.stop()
    return memory
  }
  const [one, many] = await Promise.all([memoryWith(1), memoryWith(31)])
  report('Memory of the recorder with one idle cluster of 200 pods', one, 'MB')
  report('What each of 30 more adds', (many - one) / 30, 'MB')
}

export async function idleHour() {
  await using cluster = await loadedCluster({ nodes: 20, pods: 200, keep: false })
  const recorder = await servedRecorder(cluster, scratchFolder().path)
  const traffic = async () => {
    const text = await recorder.metrics()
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
