// The history's own benchmarks, on a synthetic stream: node test/bench/storage.ts [small] [large] [pods]
// The two sizes are stored changes, and the larger continues the smaller.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { HistoryReader, HistoryWriter } from '../../db/index.ts'
import type { Change, Pod } from '../../engine/model/index.ts'
import { ChangeStream, disruptionOf } from '../support/change-stream.ts'
import { EVENT_JSON_BYTES, POD_JSON_BYTES } from '../support/change-stream.ts'

const DAY_MS = 86_400_000
/** A day holds this many changes at any size, as it does while a history grows. */
const CHANGES_A_DAY = 500_000
const BATCH = 2500
const ENDS_PER_DISRUPTION = 25

export interface StorageSizes {
  readonly small: number
  readonly large: number
  readonly pods: number
}

export const FULL_SIZES: StorageSizes = { small: 1_000_000, large: 10_000_000, pods: 150_000 }

function milliseconds(run: () => unknown): number {
  const start = performance.now()
  run()
  return performance.now() - start
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1]!
}

/** Records in batches as the recorder does, timing the writer and not the stream. */
class Feeder {
  jsonBytes = 0
  #ends = 0
  readonly writer: HistoryWriter

  constructor(file: string) {
    this.writer = HistoryWriter.open(file)
  }

  feed(changes: Iterator<Change>, count: number): number {
    let spent = 0
    for (let left = count; left > 0; left -= BATCH) {
      const batch = Array.from({ length: Math.min(BATCH, left) }, () => changes.next().value)
      spent += milliseconds(() => this.#record(batch))
    }
    return spent
  }

  #record(batch: Change[]): void {
    for (const change of batch) {
      const { object, deleted, observedAt } = change
      this.jsonBytes += object.kind === 'Event' ? EVENT_JSON_BYTES : POD_JSON_BYTES
      this.writer.record(change)
      if (deleted && object.kind === 'Pod' && ++this.#ends % ENDS_PER_DISRUPTION === 0) {
        this.writer.putDisruption(disruptionOf(object, observedAt))
      }
    }
    const failure = this.writer.flush()
    if (failure) throw failure
  }
}

/** The median of some runs, each on a new connection, so that no cache of ours is warm. */
function timeReading(
  file: string,
  runs: number,
  read: (reader: HistoryReader, run: number) => void
) {
  const times = Array.from({ length: runs }, (_, run) => {
    const reader = HistoryReader.open(file)
    const time = milliseconds(() => read(reader, run))
    reader.close()
    return time
  })
  return median(times)
}

function readLife(reader: HistoryReader, { namespace, name }: Pod): void {
  const { object } = reader.pods({ namespace, name })[0]!
  reader.versionsOf(object.uid)
  reader.eventsAbout(object)
  reader.disruptions({ uid: object.uid })
}

function measureReads(file: string, stream: ChangeStream, dayMs: number) {
  const day = { from: stream.now - dayMs, to: stream.now }
  const reader = HistoryReader.open(file)
  const moment = reader.sequenceAt(stream.now - dayMs / 2)
  const lives = reader.pods({ to: stream.now - dayMs / 2, limit: 21 })
  const momentMs = milliseconds(() => reader.snapshotAt(moment))
  const moves = [100, -100, 200, 0, -200].map((by) =>
    milliseconds(() => reader.snapshotAt(moment + by))
  )
  reader.close()
  return {
    timelineMs: timeReading(file, 7, (each) => [
      each.disruptions(day),
      each.gaps(day.from, day.to)
    ]),
    podLifeMs: timeReading(file, lives.length, (each, run) => readLife(each, lives[run]!.object)),
    searchMs: timeReading(file, 3, (each) => each.pods({ text: 'service-17-' })),
    momentMs,
    moveMs: median(moves)
  }
}

function measurePruning(writer: HistoryWriter, now: number, maxBytes: number) {
  const steps: number[] = []
  for (let more = true; more;) {
    steps.push(milliseconds(() => (more = writer.prune({ maxAgeMs: Infinity, maxBytes }, now))))
  }
  const seconds = steps.reduce((sum, step) => sum + step) / 1000
  return {
    changesPerSecond: writer.reader.range()!.firstSequence / seconds,
    medianStepMs: median(steps),
    longestStepMs: steps.reduce((a, b) => Math.max(a, b)),
    shareOfLimit: writer.bytes() / maxBytes
  }
}

function measure(file: string, { small, large, pods }: StorageSizes) {
  const stream = new ChangeStream({ pods, stepMs: Math.round(DAY_MS / CHANGES_A_DAY) })
  const dayMs = DAY_MS * Math.min(1, small / 2 / CHANGES_A_DAY)
  const feeder = new Feeder(file)
  const { writer } = feeder
  const firstSyncMs = feeder.feed(stream.firstList(), pods + Math.ceil(pods / 30))
  writer.startWatching(stream.now)
  const churn = stream.churn()
  const stages = [small, large].map((size) => {
    const count = size - writer.sequence
    const changesPerSecond = count / (feeder.feed(churn, count) / 1000)
    writer.prune({ maxAgeMs: Infinity, maxBytes: Infinity }, stream.now)
    const bytesPerChange = writer.bytes() / size
    const jsonOverDisk = feeder.jsonBytes / writer.bytes()
    return {
      size,
      changesPerSecond,
      bytesPerChange,
      jsonOverDisk,
      ...measureReads(file, stream, dayMs)
    }
  })
  const pruning = measurePruning(writer, stream.now, writer.bytes() * 0.9)
  writer.close()
  let reopened: HistoryWriter
  const reopenMs = milliseconds(() => (reopened = HistoryWriter.open(file)))
  reopened!.close()
  const growth = (figure: 'timelineMs' | 'podLifeMs' | 'momentMs') =>
    stages[1]![figure] / stages[0]![figure]
  const ratios = {
    timeline: growth('timelineMs'),
    podLife: growth('podLifeMs'),
    moment: growth('momentMs'),
    jsonOverDisk: stages[1]!.jsonOverDisk
  }
  return { pods, firstSyncMs, reopenMs, small: stages[0]!, large: stages[1]!, pruning, ratios }
}

/** `ratios` has the time at the large size over that at the small, and watch JSON over disk. */
export function benchmarkStorage(sizes: StorageSizes = FULL_SIZES): ReturnType<typeof measure> {
  const { small, large, pods } = sizes
  if (
    ![small, large, pods].every(Number.isInteger) ||
    !(pods >= 30 && 2 * pods <= small && small < large)
  ) {
    throw new Error('Sizes are whole numbers: small, a greater large, and 30 to small / 2 pods.')
  }
  const folder = mkdtempSync(join(tmpdir(), 'berth-storage-'))
  try {
    return measure(join(folder, 'bench.berth'), sizes)
  } finally {
    rmSync(folder, { recursive: true })
  }
}

if (import.meta.main) {
  const [small = FULL_SIZES.small, large = 10 * small, pods = Math.round(small * 0.15)] =
    process.argv.slice(2).map(Number)
  const rounded = (_key: string, value: unknown) =>
    typeof value === 'number' && !Number.isInteger(value) ? Number(value.toPrecision(3)) : value
  console.log(JSON.stringify(benchmarkStorage({ small, large, pods }), rounded, 2))
}
