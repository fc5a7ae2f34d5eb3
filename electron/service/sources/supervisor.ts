import { setTimeout as sleep } from 'node:timers/promises'
import { Backoff, pause } from '../../backoff.ts'
import type { RecordingStatus } from '../recording/reports.ts'
import type {
  RecordingFunctions,
  RecordingListener,
  RecordingOptions
} from '../recording/served-recording.ts'
import type { Tenant } from '../threads/shared-thread.ts'
import type { RecordingThreads } from './recording-threads.ts'

const FIRST_DELAY = 1000
const LONGEST_DELAY = 60_000
/** A worker that ran this long was healthy, so its crash starts the backoff over. */
const HEALTHY_AFTER = 300_000
const STOP_ALLOWANCE = 10_000
/** Storing a list of more objects would hold up the other clusters of a thread. */
const MOST_OBJECTS_SHARING = 20_000

export interface SupervisedListener extends RecordingListener {
  crashed(reason: string): void
}

const listsMany = ({ progress }: RecordingStatus): boolean =>
  Math.max(progress?.expected ?? 0, progress?.objects ?? 0) > MOST_OBJECTS_SHARING

async function close(tenant: Tenant<RecordingFunctions>): Promise<void> {
  const closed = tenant.remote.stop().then(
    () => true,
    () => false
  )
  const inTime = await Promise.race([closed, sleep(STOP_ALLOWANCE, false, { ref: false })])
  // A recording that cannot close its file in time loses no more than a crash would.
  await (inTime ? tenant.leave() : tenant.terminate())
}

/** Keeps one cluster's recording running: on a thread of its own if it is large, or has crashed. */
export class Supervisor {
  /** Undefined between a crash and the restart. */
  thread: Tenant<RecordingFunctions> | undefined
  isLarge: boolean
  readonly #threads: RecordingThreads
  readonly #stopping = new AbortController()
  readonly #running: Promise<void>
  #closing: Promise<void> | undefined
  #isAlone: boolean

  /** `lastSize` is its objects in history, so that a large cluster need not move once it lists. */
  constructor(
    threads: RecordingThreads,
    options: () => RecordingOptions,
    lastSize: number,
    listener: SupervisedListener
  ) {
    this.isLarge = lastSize > MOST_OBJECTS_SHARING
    this.#isAlone = this.isLarge
    this.#threads = threads
    this.#running = this.#run(options, listener)
  }

  #start(options: RecordingOptions, listener: RecordingListener): Tenant<RecordingFunctions> {
    const thread = this.#isAlone ? this.#threads.ofItsOwn() : this.#threads.withRoom()
    const status = (latest: RecordingStatus): void => {
      listener.status(latest)
      this.isLarge ||= listsMany(latest)
      if (this.#isAlone || !this.isLarge) return
      this.#isAlone = true
      if (!this.#threads.reserve(thread)) void this.#close()
    }
    return thread.admit(options, { ...listener, status })
  }

  #close(): Promise<void> | undefined {
    return (this.#closing ??= this.thread && close(this.thread))
  }

  #wasClosed(): boolean {
    return this.#closing !== undefined
  }

  async #run(options: () => RecordingOptions, listener: SupervisedListener): Promise<void> {
    const { signal } = this.#stopping
    const backoff = new Backoff(FIRST_DELAY, LONGEST_DELAY)
    while (!signal.aborted) {
      const startedAt = Date.now()
      this.#closing = undefined
      this.thread = this.#start(options(), listener)
      const reason = await this.thread.ended
      this.thread = undefined
      if (this.#wasClosed()) continue
      this.#isAlone = true
      listener.crashed(reason)
      if (Date.now() - startedAt > HEALTHY_AFTER) backoff.reset()
      await pause(backoff.next(), signal)
    }
  }

  async stop(): Promise<void> {
    this.#stopping.abort()
    await this.#close()
    await this.#running
  }
}
