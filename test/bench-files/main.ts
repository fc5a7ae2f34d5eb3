// npm run bench:files -- [NODES] [json|yaml]: reads a large dump, then asks about its capacity.
import { statSync } from 'node:fs'
import { join } from 'node:path'
import { capacityQuestions } from '../../electron/api/capacity.ts'
import { readObjects } from '../../electron/files/index.ts'
import { capacityHandlers } from '../../electron/service/questions/capacity.ts'
import { Snapshot } from '../../engine/snapshot/snapshot.ts'
import { report, resident } from '../bench/measure.ts'
import { HOSTNAME, nodeName, ZONE } from '../bench/objects.ts'
import { scratchFolder } from '../lab/index.ts'
import { deployment } from '../lab/manifests.ts'
import { writeLargeDump } from './dump.ts'

const [nodes = '5000', format = 'json'] = process.argv.slice(2)

/** In processor time, which other programs on the machine disturb less than the clock's. */
async function measure(work: string, run) {
  const start = process.cpuUsage()
  const result = await run()
  const { user, system } = process.cpuUsage(start)
  report(work, (user + system) / 1000, 'ms')
  return result
}

const folder = scratchFolder()
const path = join(folder.path, `dump.${format}`)
await writeLargeDump(path, Number(nodes), format)
report('Size of the dump', statSync(path).size / 1e6, 'MB')
const { info, objects } = await measure('Read it', () => readObjects([path]))
report('Peak memory', resident(process.pid, 'VmHWM'), 'MB')
folder.remove()

const context = { snapshot: new Snapshot(info, objects), warn: console.warn }
const ask = (work: string, name: string, params = {}) =>
  measure(work, () => capacityHandlers[name](context, capacityQuestions[name].params.parse(params)))
const web = (options) => ({
  manifest: JSON.stringify(deployment('web', 100, { cpu: 1, ...options }))
})
const labelSelector = { matchLabels: { app: 'web' } }
const constrained = {
  affinity: {
    podAntiAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: [{ labelSelector, topologyKey: HOSTNAME }]
    }
  },
  spec: {
    topologySpreadConstraints: [
      { labelSelector, topologyKey: ZONE, maxSkew: 1, whenUnsatisfiable: 'DoNotSchedule' }
    ]
  }
}

await ask('Nodes, first time', 'capacity')
await ask('Nodes, again', 'capacity')
await ask('A page of nodes', 'nodePage', { limit: 200 })
await ask('Would it run?', 'wouldRun', web())
const outcomes = [
  await ask('What-if, 100 replicas', 'whatIf', web()),
  await ask('The same with spread and anti-affinity', 'whatIf', web(constrained)),
  await ask('The same when each must preempt', 'whatIf', web({ cpu: 63, spec: { priority: 9 } })),
  await ask('What-if, 10 nodes drained', 'whatIf', {
    drain: Array.from({ length: 10 }, (_, number) => nodeName(number))
  })
]
const { lists } = await ask('Risks', 'risks')
for (const { headline, replicas } of outcomes) console.log(headline, replicas?.room ?? '')
for (const { kind, total, doubt } of lists) console.log(kind, total, doubt ?? '')
