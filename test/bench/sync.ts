// First sync, memory, a past moment and reopening.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { controlPlaneFolder } from '../../scripts/tools/control-plane.js'
import { scratchFolder, waitFor } from '../lab/index.ts'
import { BERTH, berthJson, startRecorder } from '../support/berth.ts'
import { ADDON_LISTS } from './addons.ts'
import { berthIn } from './cold.ts'
import { collectServerGarbage, medianOf, report, resident, timed } from './measure.ts'
import { servedRecorder } from './served.ts'

// The kinds of which the benchmark's cluster has more than a few.
const LISTS = [
  'api/v1/pods',
  'api/v1/nodes',
  'api/v1/services',
  'api/v1/events',
  'apis/apps/v1/deployments',
  'apis/apps/v1/replicasets',
  ...ADDON_LISTS
]

async function runQuietly(program, args) {
  const [code] = await once(
    spawn(program, args, { stdio: ['ignore', 'ignore', 'inherit'] }),
    'close'
  )
  if (code !== 0) throw new Error(`${program} exited with ${code}`)
}

/** To curl's own User-Agent the server sends indented JSON, twice the bytes that Berth gets. */
function curl({ url, token, folder }) {
  const access = [
    '--cacert',
    join(folder, 'ca.crt'),
    '-H',
    `Authorization: Bearer ${token}`,
    '--noproxy',
    '*'
  ]
  return runQuietly('curl', [
    '-sSf',
    '-A',
    'berth',
    ...access,
    ...LISTS.map((path) => `${url}/${path}`)
  ])
}

function kubectl({ kubeconfigPath, folder }) {
  const own = [`--kubeconfig=${kubeconfigPath}`, `--cache-dir=${join(folder, 'cache')}`]
  return runQuietly(join(controlPlaneFolder('1.34'), 'kubectl'), [
    ...own,
    'get',
    'pods',
    '-A',
    '-o',
    'json'
  ])
}

/** From starting the built program until its overview passes `check`. */
async function timeToOverview(cluster, dataDir, check) {
  const start = performance.now()
  const recorder = await servedRecorder(cluster, dataDir, true)
  // It is refused until there is something to show.
  const overview = () =>
    recorder.ask('overview').then(
      (text) => check(JSON.parse(text).value.result),
      () => false
    )
  await waitFor('the overview', overview, { intervalMs: 20 })
  const taken = performance.now() - start
  await recorder.stop()
  return taken / 1000
}

const seconds = async (work) => (await timed(work)) / 1000

/** For work so short that one garbage collection of the server can double it. */
const undisturbed = (cluster, measure) =>
  medianOf(3, async () => {
    await collectServerGarbage(cluster)
    return measure()
  })

async function record({ kubeconfigPath: kubeconfig }, program) {
  const dataDir = scratchFolder().path
  const command = [process.execPath, program]
  let recorder
  const first = await seconds(
    async () => (recorder = await startRecorder({ kubeconfig, dataDir, command }))
  )
  const at = new Date().toISOString()
  await sleep(30_000)
  const memory = [resident(recorder.child.pid), resident(recorder.child.pid, 'VmHWM')]
  // By then, the thread that judged what waits at the start has ended.
  await sleep(120_000)
  memory.push(resident(recorder.child.pid))
  await recorder.stop()
  return { dataDir, first, at, memory }
}

export async function sync(cluster, size, scheduler, { skipKubectl, against }) {
  const download = await seconds(() => curl(cluster))
  const { dataDir, first, at, memory } = await record(cluster, BERTH)
  if (against) {
    const earlier = await record(cluster, berthIn(against))
    report('First sync, against the other checkout', first, 's', earlier.first)
    report('Memory, against the other checkout', memory[0], 'MB', earlier.memory[0])
    report('Two minutes later, against the other checkout', memory[2], 'MB', earlier.memory[2])
  }

  report('First sync, against curl', first, 's', download)
  report(
    'First rows',
    await timeToOverview(cluster, scratchFolder().path, ({ nodes, pods }) => nodes + pods > 0),
    's'
  )
  report(
    'Memory of `berth record` 30 s after sync, against kube-scheduler',
    memory[0],
    'MB',
    scheduler.memory
  )
  report('Its peak', memory[1], 'MB')
  report('Two minutes later, against kube-scheduler', memory[2], 'MB', scheduler.memory)
  const past = await undisturbed(cluster, () =>
    seconds(() => berthJson(['pending', '--history', '--data-dir', dataDir, '--at', at]))
  )
  report('The cluster at a past moment, against first sync', past, 's', first)
  report(
    'Reopening, against first sync',
    await undisturbed(cluster, () =>
      timeToOverview(cluster, dataDir, ({ pods }) => pods >= size.pods)
    ),
    's',
    first
  )
  if (skipKubectl) return
  // Last, since it takes more memory than all the rest, and may be killed for that.
  let work = 'First sync, against kubectl'
  const listing = () =>
    kubectl(cluster).catch((error) => (work += ` (unfinished: ${error.message})`))
  const taken = await seconds(listing)
  report(work, first, 's', taken)
}
