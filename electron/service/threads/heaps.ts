// Left alone, V8 lets a heap grow to four times what is alive in it, and seldom compacts it. That
// speeds a first sync, a burst or a large question, and otherwise only makes memory creep.
import { setFlagsFromString } from 'node:v8'
import { Worker, type WorkerOptions } from 'node:worker_threads'

const TIGHT = ['--heap-growing-percent=25', '--optimize-for-size']
const LOOSE = ['--heap-growing-percent=0', '--no-optimize-for-size']
const LOOK_EVERY = 250
/** A worker is busy once it has worked for this share of the time, over two looks. */
const BUSY_SHARE = 0.5
const CALM_AFTER = 3000

let busyAt = -Infinity
let flags = LOOSE

/** V8's flags hold for the whole process, so its heaps are tight only while no worker is busy. */
function setFlags(busy: boolean): void {
  const now = performance.now()
  if (busy) busyAt = now
  const wanted = now - busyAt < CALM_AFTER ? LOOSE : TIGHT
  if (wanted !== flags) for (const flag of (flags = wanted)) setFlagsFromString(flag)
}

/**
 * If a list's first raw objects happen to outlive a collection, V8 makes all later ones in its old
 * heap, though they die at once. That costs a large list a fifth more time and a third more memory.
 */
export function keepNewObjectsYoung(): void {
  setFlagsFromString('--no-allocation-site-pretenuring')
}

const SMALL_YOUNG_HEAP = { maxYoungGenerationSizeMb: 24 }

export interface ThreadOptions extends WorkerOptions {
  /** Nobody waits for it, so it never counts as busy. */
  readonly isUnhurried?: boolean
  /** 24 MB for new objects instead of up to 200: slower, but many threads fit. */
  readonly hasSmallYoungHeap?: boolean
}

export function workerWithHeap(
  script: string,
  { isUnhurried, hasSmallYoungHeap, ...options }: ThreadOptions
): Worker {
  // First, since a heap is sized as it is made.
  if (!isUnhurried) setFlags(true)
  const resourceLimits = hasSmallYoungHeap ? SMALL_YOUNG_HEAP : undefined
  const worker = new Worker(script, { ...options, resourceLimits })
  if (isUnhurried) return worker
  // Processor time, since on a full machine a thread that only waits for its turn is never idle.
  let earlier = [0, 0]
  const look = ({ user, system }: NodeJS.CpuUsage): void => {
    const [older = 0, old = 0] = earlier
    const millis = (user + system) / 1000
    setFlags(millis - older > BUSY_SHARE * 2 * LOOK_EVERY)
    earlier = [old, millis]
  }
  // Node 24 lacks it before 24.6, and its heaps then stay loose, as V8 has them.
  const ask = (): void => void worker.cpuUsage?.().then(look, () => undefined)
  const looking = setInterval(ask, LOOK_EVERY).unref()
  worker.once('exit', () => clearInterval(looking))
  return worker
}
