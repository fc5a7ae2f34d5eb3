// npm run conformance:remedies -- [--versions 1.23,1.34] [--top 60] [--second 15] [--seed 1]
import { parseArgs } from 'node:util'
import { minorOf } from '../lab/options.ts'
import { scenarioOf } from './scenario.ts'
import { runTrial, startBench, type Result } from './trial.ts'

const { values } = parseArgs({
  options: {
    versions: { type: 'string', default: '1.23,1.29,1.32,1.34' },
    top: { type: 'string', default: '60' },
    second: { type: 'string', default: '15' },
    seed: { type: 'string', default: '1' }
  }
})

type Row = Result & { version: string; form: string; rank: number }

const wasApplied = ({ outcome }: Result) => outcome === 'bound' || outcome === 'not-bound'

async function runVersion(version: string, rows: Row[]): Promise<void> {
  const bench = await startBench(version)
  let seed = Number(values.seed) * 1_000_000 + minorOf(version) * 10_000
  try {
    for (const [rank, wanted] of [values.top, values.second].map(Number).entries()) {
      for (let applied = 0; applied < wanted;) {
        const scenario = scenarioOf(seed++, minorOf(version))
        const result = await runTrial(bench, scenario, rank)
        rows.push({ ...result, version, form: scenario.form, rank })
        if (wasApplied(result)) applied++
        const { namespace, form, troubles } = scenario
        const what = result.remedy?.title ?? ''
        console.error(`${version} ${namespace} ${form} [${troubles}] ${result.outcome} ${what}`)
        if (result.outcome === 'not-bound') console.error(result.detail)
      }
    }
  } finally {
    await bench.cluster.stop()
  }
}

function report(rows: Row[], keysOf: (row: Row) => readonly string[]): void {
  const table: Record<string, Record<string, number>> = {}
  for (const row of rows.filter(wasApplied)) {
    for (const key of keysOf(row)) {
      const counts = (table[key] ??= { top: 0, second: 0, 'not bound': 0 })
      counts[row.rank === 0 ? 'top' : 'second']++
      if (row.outcome !== 'bound') counts['not bound']++
    }
  }
  console.table(table)
}

const rows: Row[] = []
for (const version of values.versions.split(',')) await runVersion(version, rows)
report(rows, ({ version }) => [version, 'all'])
report(rows, ({ form }) => [form])
report(rows, ({ remedy }) => remedy!.kinds)
const top = rows.filter(({ rank }) => rank === 0)
console.log(`Top remedies that were commands: ${top.filter((row) => row.remedy?.command).length}`)
console.log(
  `Blocked pods with no remedy: ${top.filter((row) => row.outcome === 'no-remedy').length}`
)
process.exitCode = rows.some(({ outcome }) => outcome === 'not-bound') ? 1 : 0
