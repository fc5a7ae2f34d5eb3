// What all threads know of credential plugins: whether one is running, and which have failed. It
// is shared memory, which a worker inherits from the thread that loaded this module before it.
import { createHash } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { getEnvironmentData, setEnvironmentData } from 'node:worker_threads'

const NAME = 'berth-login-desk'
const SLOTS = 1024
/** The holder keeps renewing its turn, so that the turn of a thread that died runs out. */
const LEASE = 30_000
const POLL = 50

const memory =
  (getEnvironmentData(NAME) as SharedArrayBuffer | undefined) ?? new SharedArrayBuffer(8 * SLOTS)
setEnvironmentData(NAME, memory)

const leaseEnd = new BigInt64Array(memory, 0, 1)
const failures = new BigInt64Array(memory, 8)

/** On the monotonic clock, which threads share. */
const fromNow = (milliseconds: number): bigint =>
  process.hrtime.bigint() + BigInt(milliseconds) * 1_000_000n

function takeTurn(): boolean {
  const end = Atomics.load(leaseEnd, 0)
  return end < fromNow(0) && Atomics.compareExchange(leaseEnd, 0, end, fromNow(LEASE)) === end
}

export async function inTurn<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  while (!takeTurn()) await sleep(POLL, undefined, { signal })
  const renewal = setInterval(() => Atomics.store(leaseEnd, 0, fromNow(LEASE)), LEASE / 10)
  try {
    return await work()
  } finally {
    clearInterval(renewal)
    Atomics.store(leaseEnd, 0, 0n)
  }
}

/** Contexts that log in with the very same command share one mark. */
export class FailureMark {
  readonly #key: bigint

  constructor(command: object) {
    this.#key = createHash('sha256').update(JSON.stringify(command)).digest().readBigInt64BE() | 1n
  }

  get isSet(): boolean {
    return failures.includes(this.#key)
  }

  /** Only in one's turn. */
  set(): void {
    Atomics.store(failures, Math.max(0, failures.indexOf(0n)), this.#key)
  }

  clear(): void {
    const slot = failures.indexOf(this.#key)
    if (slot >= 0) Atomics.compareExchange(failures, slot, this.#key, 0n)
  }
}
