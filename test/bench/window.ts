// The real window on the large cluster, while pods change 500 times a second.
import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import * as manifests from '../lab/manifests.ts'
import { launchApp } from '../support/app.ts'
import { openView, visit } from '../support/tour.ts'
import { median, report, timed } from './measure.ts'
import { nodeName } from './objects.ts'
import { startRelay } from './relay.ts'
import { clustersConnected } from './waits.ts'

const CHANGES_A_SECOND = 500
const WAITING_SHAPES = 20
const VIEWS = [
  'overview',
  'queue',
  'explanation',
  'workload',
  'nodes',
  'node',
  'timeline',
  'compare',
  'risks',
  'search'
]
const MARKERS = 20

function podOf(name, options, owner) {
  const pod = manifests.pod(`team-1/${name}`, options)
  const ownerReferences = [{ kind: 'ReplicaSet', name: owner, uid: owner, controller: true }]
  Object.assign(pod.metadata, {
    uid: randomUUID(),
    creationTimestamp: new Date().toISOString(),
    ownerReferences
  })
  return { ...pod, status: { phase: 'Pending' } }
}

let version = 0

function line(type, pod) {
  const metadata = { ...pod.metadata, resourceVersion: String(++version) }
  return `${JSON.stringify({ type, object: { ...pod, metadata } })}\n`
}

/** Pod after pod is created, bound, started and deleted, with a hundred alive at a time. */
function* changes(nodes) {
  const alive = []
  for (let number = 0; ; number++) {
    const pod = podOf(`churn-${number}`, { cpu: '10m' }, 'churn')
    yield line('ADDED', pod)
    pod.spec.nodeName = nodeName(number % nodes)
    yield line('MODIFIED', pod)
    pod.status.phase = 'Running'
    yield line('MODIFIED', pod)
    if (alive.push(pod) > 100) yield line('DELETED', alive.shift())
  }
}

/** Returns the function that stops it and gives the rate that it reached. */
function startChurn(relay, nodes) {
  const stream = changes(nodes)
  const start = performance.now()
  const seconds = () => (performance.now() - start) / 1000
  let sent = 0
  let stopped = false
  const running = (async () => {
    for (; !stopped; await sleep(20)) {
      const due = Math.floor(seconds() * CHANGES_A_SECOND) - sent
      await relay.inject('pods', Array.from({ length: due }, () => stream.next().value).join(''))
      sent += due
    }
  })()
  return async () => {
    stopped = true
    await running
    return sent / seconds()
  }
}

/** The longest task of the page's thread, in milliseconds of the clock and of the processor. */
async function longestTask(page, work) {
  const session = await page.context().newCDPSession(page)
  const events = []
  session.on('Tracing.dataCollected', ({ value }) => events.push(value))
  const includedCategories = ['disabled-by-default-devtools.timeline']
  await session.send('Tracing.start', { traceConfig: { includedCategories } })
  await work()
  const complete = new Promise((resolve) => session.once('Tracing.tracingComplete', resolve))
  await session.send('Tracing.end')
  await complete
  await session.detach()
  const all = events.flat()
  const thread = all.find(({ args }) => args?.name === 'CrRendererMain')
  const tasks = all.filter(
    ({ name, pid, tid }) => name === 'RunTask' && pid === thread.pid && tid === thread.tid
  )
  if (tasks.length === 0) throw new Error('The trace holds no task of the page.')
  const longest = (field) =>
    tasks.reduce((most, task) => Math.max(most, task[field] ?? 0), 0) / 1000
  return { clock: longest('dur'), processor: longest('tdur') }
}

async function changeToScreen(page, relay) {
  await openView(page, 'Queue')
  const lags = []
  for (let number = 0; number < MARKERS; number++) {
    const name = `marker-${number}`
    const marker = podOf(name, { spec: { priority: 1000 } }, name)
    const shown = page.waitForFunction(
      (name) => document.querySelector(`a[title="team-1/${name}"]`),
      name
    )
    lags.push(await timed(() => relay.inject('pods', line('ADDED', marker)).then(() => shown)))
    await relay.inject('pods', line('DELETED', marker))
    // Out of step with the window's refreshes, so that the markers meet every phase of them.
    await sleep(300 + 35 * number)
  }
  report('From a change to the queue on screen, median', median(lags), 'ms')
  report('From a change to the queue on screen, longest', Math.max(...lags), 'ms')
}

export async function windowUnderLoad(cluster, { nodes }) {
  const relay = await startRelay(cluster)
  const app = await launchApp({ kubeconfig: relay.kubeconfigPath })
  try {
    const { page } = app
    page.setDefaultTimeout(600_000)
    await clustersConnected(page, 1)
    const [{ metadata: owner }] = await cluster.api.list('ReplicaSet', { namespace: 'team-1' })
    for (let number = 0; number < 10 * WAITING_SHAPES; number++) {
      const pod = podOf(`waiting-${number}`, { cpu: 100 + (number % WAITING_SHAPES) }, owner.name)
      pod.metadata.ownerReferences[0].uid = owner.uid
      await relay.inject('pods', line('ADDED', pod))
    }
    const stopChurn = startChurn(relay, nodes)
    for (const view of VIEWS) {
      const { clock, processor } = await longestTask(page, () =>
        visit(page, view).then(() => sleep(3000))
      )
      report(
        `Longest task in the window: ${view}`,
        clock,
        `ms (${Math.round(processor)} on the processor)`
      )
    }
    await changeToScreen(page, relay)
    report('Changes sent meanwhile', await stopChurn(), 'changes/s')
  } finally {
    await app.close()
    relay.stop()
  }
}
