// npm run bench -- [--pods 150000] [--distinct] [--against CHECKOUT] [--skip-kubectl] [PART...]
import { parseArgs } from 'node:util'
import { buildApp } from '../../scripts/tools/build.js'
import { burst } from './burst.ts'
import { cold } from './cold.ts'
import { csv } from './csv.ts'
import { devices } from './devices.ts'
import { idleClusters, idleHour, tenClustersInWindow, thirtyClusters } from './endurance.ts'
import { explain, schedulerBaselines } from './explain.ts'
import { files } from './files.ts'
import { growth } from './growth.ts'
import { loadedCluster } from './load.ts'
import { preemption } from './preemption.ts'
import { longQuestion } from './questions.ts'
import { remedies } from './remedies.ts'
import { monthlyReport, spellKeeping } from './report.ts'
import { storage } from './storage.ts'
import { sync } from './sync.ts'
import { windowUnderLoad } from './window.ts'

const PODS_A_NODE = 30
const ON_THE_LARGE_CLUSTER = { window: windowUnderLoad, explain, cold, sync }
const ON_THEIR_OWN = {
  burst,
  csv,
  devices,
  storage,
  files,
  growth,
  preemption,
  remedies,
  report: monthlyReport,
  spells: spellKeeping,
  'long-question': longQuestion,
  'thirty-clusters': thirtyClusters,
  'idle-clusters': idleClusters,
  'ten-in-window': tenClustersInWindow,
  'idle-hour': idleHour
}
const KNOWN = Object.keys({ ...ON_THE_LARGE_CLUSTER, ...ON_THEIR_OWN })

const { values, positionals } = parseArgs({
  options: {
    pods: { type: 'string', default: '150000' },
    distinct: { type: 'boolean' },
    against: { type: 'string' },
    'skip-kubectl': { type: 'boolean' }
  },
  allowPositionals: true
})
const pods = Number(values.pods)
const names = positionals.length > 0 ? positionals : KNOWN.filter((name) => name !== 'idle-hour')
if (!Number.isInteger(pods) || pods < 300 || names.some((name) => !KNOWN.includes(name))) {
  console.error(`Give --pods a whole number from 300, and any of: ${KNOWN.join(' ')}`)
  process.exit(2)
}
const size = { pods, nodes: Math.ceil(pods / PODS_A_NODE), distinct: values.distinct }
const chosen = (table) =>
  Object.keys(table).flatMap((name) => (names.includes(name) ? [table[name]] : []))

buildApp()
console.log('| Work | Berth | Baseline | Ratio |\n|---|---|---|---|')
if (chosen(ON_THE_LARGE_CLUSTER).length > 0) {
  await using cluster = await loadedCluster({
    ...size,
    schedulerConfig: { percentageOfNodesToScore: 100 }
  })
  const scheduler = await schedulerBaselines(cluster)
  for (const run of chosen(ON_THE_LARGE_CLUSTER))
    await run(cluster, size, scheduler, {
      skipKubectl: values['skip-kubectl'],
      against: values.against
    })
}
for (const run of chosen(ON_THEIR_OWN)) await run(size)
