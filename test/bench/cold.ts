// One command: from cold, beside a recorder, and against an earlier release.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { scratchFolder } from '../lab/index.ts'
import * as manifests from '../lab/manifests.ts'
import { BERTH, isolatedEnvironment, startRecorder } from '../support/berth.ts'
import { collectServerGarbage, median, report, resident } from './measure.ts'

const RUNS = 3
const RECORDER_AGE = 45_000
const CHANGE_EVERY = 250

export const berthIn = (checkout) => join(checkout, 'bin', 'berth.js')

/** Its seconds, its peak memory and the bytes that it printed. */
export async function runCommand(args, program = BERTH) {
  const start = performance.now()
  const stdio = ['ignore', 'pipe', 'ignore']
  const child = spawn(process.execPath, [program, ...args], { env: isolatedEnvironment(), stdio })
  const run = { seconds: 0, peak: 0, bytes: 0 }
  child.stdout.on('data', ({ length }) => (run.bytes += length))
  const looking = setInterval(() => {
    try {
      run.peak = resident(child.pid, 'VmHWM')
    } catch {
      // It has just ended.
    }
  }, 25)
  const [code] = await once(child, 'close')
  clearInterval(looking)
  if (code !== 0) throw new Error(`berth ${args.join(' ')} exited with ${code}`)
  return { ...run, seconds: (performance.now() - start) / 1000 }
}

const middle = (runs, figure) => median(runs.map((run) => run[figure]))

/** Gives its seconds. */
async function fromCold(cluster, why, against, when) {
  async function measure(program) {
    await collectServerGarbage(cluster)
    return runCommand(why, program)
  }
  const [ours, theirs] = [[], []]
  for (let run = 0; run < RUNS; run++) {
    ours.push(await measure(BERTH))
    if (against) theirs.push(await measure(berthIn(against)))
  }
  const seconds = middle(ours, 'seconds')
  report(`\`berth why POD\` from cold, ${when}`, seconds, 's', middle(theirs, 'seconds'))
  report('Its peak memory', middle(ours, 'peak'), 'MB', middle(theirs, 'peak'))
  return seconds
}

/** The lab's server takes a list's pages from etcd unless a pod has changed since the list began. */
async function whilePodsChange(cluster, work) {
  let isDone = false
  const working = work().finally(() => (isDone = true))
  // Its failure is met below.
  working.catch(() => undefined)
  for (let count = 0; !isDone; await sleep(CHANGE_EVERY)) {
    const annotations = { count: String(count++) }
    await cluster.api.patch('Pod', 'team-9/huge', { metadata: { annotations } })
  }
  return working
}

export async function cold(cluster, _size, _scheduler, { against }) {
  const kubeconfig = cluster.kubeconfigPath
  const why = ['why', 'team-9/huge', '--kubeconfig', kubeconfig]
  await cluster.api.create(manifests.pod('team-9/huge', { cpu: 70 }))
  try {
    const still = await fromCold(cluster, why, against, 'on a still cluster')
    const changing = await whilePodsChange(cluster, () =>
      fromCold(cluster, why, against, 'while pods change')
    )
    const seconds = Math.min(still, changing)

    const beside = []
    const dataDir = scratchFolder().path
    const recorder = await startRecorder({ kubeconfig, dataDir })
    const askRecorder = () => runCommand([...why, '--data-dir', dataDir])
    await sleep(RECORDER_AGE)
    report('The same beside a recorder, first', (await askRecorder()).seconds, 's', seconds)
    for (let run = 0; run < RUNS; run++) beside.push(await askRecorder())
    report('The same beside a recorder, again', middle(beside, 'seconds'), 's', seconds)
    await recorder.stop()

    const young = await startRecorder({ kubeconfig, dataDir })
    report('The same in its first seconds', (await askRecorder()).seconds, 's', seconds)
    await young.stop()
  } finally {
    await cluster.api.delete('Pod', 'team-9/huge')
  }
}
