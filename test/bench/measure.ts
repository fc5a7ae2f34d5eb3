import { readFileSync } from 'node:fs'

/** Milliseconds that `work` takes. */
export async function timed(work) {
  const start = performance.now()
  await work()
  return performance.now() - start
}

export function median(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]
}

export async function medianOf(runs, measure) {
  const values = []
  for (let run = 0; run < runs; run++) values.push(await measure(run))
  return median(values)
}

/** Megabytes, on Linux. `VmHWM` is the peak. */
export function resident(pid, field = 'VmRSS') {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8')
  return (Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)[1]) * 1024) / 1e6
}

/** Megabytes, with each shared page split among its processes, so that several can be added up. */
export function proportional(pid) {
  const rollup = readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8')
  return (Number(/^Pss:\s*(\d+)/m.exec(rollup)[1]) * 1024) / 1e6
}

/** The value of one series in Prometheus text. */
export function metric(text, name) {
  return Number(new RegExp(`^${name}(?:\\{.*\\})? (\\S+)$`, 'm').exec(text)?.[1] ?? 0)
}

const rounded = (value) =>
  Number(value.toPrecision(3)).toLocaleString('en', { maximumFractionDigits: 3 })

/** Prints a row of the results. `baseline` is measured in the same run and unit. */
export function report(work, value, unit, baseline) {
  const against =
    baseline === undefined ? '| ' : `${rounded(baseline)} ${unit} | ${rounded(value / baseline)}`
  console.log(`| ${work} | ${rounded(value)} ${unit} | ${against} |`)
}

/** That takes 4 s of processor time, which would otherwise fall to whatever is measured next. */
export const collectServerGarbage = (cluster) =>
  cluster.api.request('GET', '/debug/pprof/heap?gc=1')
