// Recording under load, and what it costs on disk.
import { randomUUID } from 'node:crypto'
import { statSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { HistoryReader, latestHistory } from '../../db/index.ts'
import { scratchFolder, waitFor } from '../lab/index.ts'
import * as manifests from '../lab/manifests.ts'
import { startRecorder } from '../support/berth.ts'
import { loadedCluster } from './load.ts'
import { median, report, timed } from './measure.ts'
import { nodeName, template, withOwnSpec } from './objects.ts'
import { startRelay } from './relay.ts'
import { catchUp } from './waits.ts'

const WORKLOADS = 20
const REPLICAS = 100
const REPLAYED_CHANGES = 200_000
const REPLAYS = 5
const UID = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/g

/** Whole lives of pods, as fast as the real controllers and scheduler make them. */
async function liveAndDie(cluster) {
  const numbers = Array.from({ length: WORKLOADS }, (_, i) => 9000 + i)
  const count = async (fieldSelector = '') =>
    (await cluster.api.list('Pod', { namespace: 'default', labelSelector: 'app', fieldSelector }))
      .length
  await cluster.api.createAll(
    numbers
      .map((number) => manifests.deployment(`service-${number}`, REPLICAS))
      .map((deployment, i) => {
        deployment.spec.template = template(numbers[i])
        return deployment
      })
  )
  const patience = { intervalMs: 3000, timeoutMs: 600_000 }
  await waitFor(
    'the pods to run',
    async () => (await count('status.phase=Running')) === WORKLOADS * REPLICAS,
    patience
  )
  for (const number of numbers)
    await cluster.api.patch('Deployment', `service-${number}`, { spec: { replicas: 0 } })
  await waitFor('the pods to go', async () => (await count()) === 0, patience)
}

function withOwnSpecs(seen) {
  return seen.map((each) => {
    const { type, object } = JSON.parse(each.line)
    if (each.resource !== 'pods' || !object.metadata.name) return each
    const own = { ...object, ...withOwnSpec(object, object.metadata.name) }
    return { ...each, line: JSON.stringify({ type, object: own }) }
  })
}

/** The same stream again and again, each time about other pods. */
function repeated(seen) {
  const lives = seen.filter(
    ({ resource, line }) => ['pods', 'events'].includes(resource) && !line.includes('"BOOKMARK"')
  )
  const owners = new Set(
    seen.flatMap(({ resource, line }) =>
      resource === 'replicasets' ? (line.match(UID) ?? []) : []
    )
  )
  const batches = []
  for (let round = 0; round * lives.length < REPLAYED_CHANGES; round++) {
    const uids = new Map([...owners].map((uid) => [uid, uid]))
    const renewed = (uid) => uids.get(uid) ?? uids.set(uid, randomUUID()).get(uid)
    for (let at = 0; at < lives.length; at += 100) {
      for (const [resource, some] of Map.groupBy(
        lives.slice(at, at + 100),
        (each) => each.resource
      )) {
        const text = some.map(({ line }) => `${line}\n`).join('')
        const renamed = text
          .replace(UID, renewed)
          .replace(/(service-9\d+-\w+-)(\w{5})/g, `$1${round}$2`)
        batches.push({ resource, count: some.length, bytes: Buffer.from(renamed) })
      }
    }
  }
  return batches
}

async function heartbeats(cluster, history) {
  const before = history.range().lastSequence
  const lastHeartbeatTime = new Date().toISOString()
  for (let i = 0; i < 100; i++)
    await cluster.api.patchStatus('Node', nodeName(i), {
      conditions: [{ type: 'Ready', lastHeartbeatTime }]
    })
  await sleep(1000)
  report(
    'Changes stored for 100 node heartbeats',
    [...history.changesBetween(before, history.range().lastSequence, ['Node'])].length,
    ''
  )
}

async function recording(relay, context, dataDir, work) {
  const recorder = await startRecorder({ kubeconfig: relay.kubeconfigPath, dataDir })
  const file = latestHistory(dataDir, context)
  const history = HistoryReader.open(file)
  await work(history)
  history.close()
  await recorder.stop()
  return statSync(file).size
}

const marker = (name) => manifests.pod(name, { spec: { schedulerName: 'none' } })

/** Changes a second, until the last of them is committed. */
async function replayRate(relay, history, batches) {
  const last = { kind: 'Pod', namespace: 'default', name: 'end' }
  const taken = await timed(async () => {
    for (const { resource, bytes } of batches) await relay.inject(resource, bytes)
    for (const resource of ['events', 'pods']) {
      const metadata = {
        namespace: 'default',
        name: 'end',
        uid: randomUUID(),
        resourceVersion: '1'
      }
      const object = { ...marker('end'), metadata, involvedObject: last }
      await relay.inject(resource, `${JSON.stringify({ type: 'ADDED', object })}\n`)
    }
    await catchUp(history, 'end')
    await waitFor('the events', () => history.eventsAbout(last).length > 0, { intervalMs: 10 })
  })
  return (batches.reduce((sum, { count }) => sum + count, 0) / taken) * 1000
}

export async function burst({ distinct }) {
  const schedulerConfig = { clientConnection: { qps: 2000, burst: 2000 } }
  await using cluster = await loadedCluster({ nodes: 200, pods: 400, keep: false, schedulerConfig })
  await cluster.scheduler.start()
  await cluster.controllerManager.start()
  cluster.kubelet.start()
  const relay = await startRelay(cluster)
  const dataDir = scratchFolder().path
  const record = (work) => recording(relay, cluster.context, dataDir, work)

  const emptySize = await record((history) => heartbeats(cluster, history))
  relay.seen.length = 0
  const size = await record(async (history) => {
    const lags = []
    let done = false
    const churn = timed(() => liveAndDie(cluster)).finally(() => (done = true))
    while (!done) {
      const name = `marker-${lags.length}`
      await cluster.api.create(marker(name))
      lags.push(await timed(() => catchUp(history, name)))
      await cluster.api.delete('Pod', name)
      await sleep(1000)
    }
    report("The lab's fastest burst", (relay.seen.length / (await churn)) * 1000, 'changes/s')
    report('Longest from a change in it to its commit', Math.max(...lags), 'ms')
  })
  const streamed = relay.seen.reduce((sum, { line }) => sum + line.length + 1, 0)
  report("Disk, against the watch stream's JSON", (size - emptySize) / 1e6, 'MB', streamed / 1e6)

  cluster.kubelet.stop()
  await Promise.all([cluster.scheduler.stop(), cluster.controllerManager.stop()])
  const rates = []
  for (let run = 0; run < REPLAYS; run++) {
    const batches = repeated(distinct ? withOwnSpecs(relay.seen) : relay.seen)
    await recording(relay, cluster.context, scratchFolder().path, async (history) => {
      rates.push(await replayRate(relay, history, batches))
    })
  }
  report('That stream, replayed: median', median(rates), 'changes/s')
  report('That stream, replayed: slowest', Math.min(...rates), 'changes/s')
  relay.stop()
}
