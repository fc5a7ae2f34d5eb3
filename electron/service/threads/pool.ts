import { BerthError } from '../../../engine/errors.ts'
import type { AskOptions, Progress } from '../../api/index.ts'

const MOST_THREADS = 2
/** Each holds a state as large as the live one, so a thread that nobody asks is let go. */
const IDLE_LIMIT = 120_000
/** In the whole process: threads that wait for work which no person has asked for. */
const MOST_IDLE_FOR_UPKEEP = 2
const LEAST_PATIENCE = 500
const REVIEW_EVERY = 100

export interface Pooled {
  readonly ended: Promise<unknown>
  terminate(): Promise<void>
}

export interface JobOptions extends AskOptions {
  /** Berth asks this for itself. */
  readonly isUpkeep?: boolean
}

interface Job<T> extends JobOptions {
  /** Settles the caller's promise, and never rejects. */
  run(thread: T): Promise<void>
  fail(error: Error): void
}

interface Member<T> {
  readonly thread: T
  job?: Job<T>
  stage: Progress['stage']
  stageSince: number
  /** The longest that it has taken to get ready, which is what a new thread would cost. */
  patience: number
  idleTimer?: NodeJS.Timeout
  hasServedPerson?: boolean
}

/** Idle threads that no person has asked lately, the longest idle first, with how to end each. */
const idleForUpkeep = new Map<object, () => void>()

export const cancelled = (): BerthError =>
  new BerthError('unanswerable', 'The question was cancelled.')

/**
 * Threads that take jobs in turn: none while idle, and usually one. Once a job has run for longer
 * than a new thread would cost, those behind it get a second thread, and if nobody waits for it any
 * more its thread is ended. So no job has to check whether it should stop.
 */
export class Pool<T extends Pooled> {
  readonly #start: (progress: (progress: Progress) => void) => T
  readonly #isWanted: () => boolean
  readonly #members = new Set<Member<T>>()
  readonly #waiting = new Set<Job<T>>()
  #reviewTimer: NodeJS.Timeout | undefined

  /** While `isWanted`, the last thread is not let go for being idle. */
  constructor(
    start: (progress: (progress: Progress) => void) => T,
    isWanted = (): boolean => false
  ) {
    this.#start = start
    this.#isWanted = isWanted
  }

  get isEmpty(): boolean {
    return this.#members.size === 0
  }

  get hasFreeThread(): boolean {
    return [...this.#members].some(({ job }) => !job)
  }

  run<Value>(work: (thread: T) => Promise<Value>, options: JobOptions): Promise<Value> {
    const { signal, onProgress } = options
    if (signal?.aborted) return Promise.reject(cancelled())
    const { promise, resolve, reject: fail } = Promise.withResolvers<Value>()
    const job: Job<T> = { ...options, fail, run: (thread) => work(thread).then(resolve, fail) }
    const giveUp = (): void => {
      this.#waiting.delete(job)
      fail(cancelled())
    }
    signal?.addEventListener('abort', giveUp)
    this.#waiting.add(job)
    onProgress?.({ stage: 'waiting' })
    this.#review()
    return promise.finally(() => signal?.removeEventListener('abort', giveUp))
  }

  #add(): Member<T> {
    const member: Member<T> = {
      thread: this.#start((progress) => this.#report(member, progress)),
      stage: 'waiting',
      stageSince: 0,
      patience: LEAST_PATIENCE
    }
    this.#members.add(member)
    void member.thread.ended.then(() => this.#remove(member))
    return member
  }

  #rest(member: Member<T>): void {
    const end = (): void => void this.#end(member)
    const endOrStay = (): void => {
      if (this.#members.size > 1 || !this.#isWanted()) return end()
      idleForUpkeep.set(member, end)
      this.#rest(member)
    }
    member.idleTimer = setTimeout(endOrStay, IDLE_LIMIT).unref()
    if (!member.hasServedPerson) idleForUpkeep.set(member, end)
    if (idleForUpkeep.size > MOST_IDLE_FOR_UPKEEP) idleForUpkeep.values().next().value?.()
  }

  #wake(member: Member<T>): void {
    clearTimeout(member.idleTimer)
    idleForUpkeep.delete(member)
  }

  #remove(member: Member<T>): void {
    this.#wake(member)
    this.#members.delete(member)
  }

  #end(member: Member<T>): Promise<void> {
    this.#remove(member)
    return member.thread.terminate()
  }

  #report(member: Member<T>, progress: Progress): void {
    const now = performance.now()
    if (progress.stage !== member.stage) {
      if (member.stage === 'reading')
        member.patience = Math.max(member.patience, now - member.stageSince)
      member.stage = progress.stage
      member.stageSince = now
    }
    if (!member.job?.signal?.aborted) member.job?.onProgress?.(progress)
  }

  async #give(member: Member<T>, job: Job<T>): Promise<void> {
    this.#wake(member)
    this.#waiting.delete(job)
    member.job = job
    member.hasServedPerson ||= !job.isUpkeep
    this.#report(member, { stage: 'reading' })
    await job.run(member.thread)
    member.job = undefined
    member.stage = 'waiting'
    if (this.#members.has(member)) this.#rest(member)
    this.#review()
  }

  #review(): void {
    clearTimeout(this.#reviewTimer)
    const isOverdue = ({ stage, stageSince, patience }: Member<T>): boolean =>
      stage === 'answering' && performance.now() - stageSince > patience
    for (const member of this.#members) {
      if (member.job?.signal?.aborted && isOverdue(member)) void this.#end(member)
    }
    for (const job of this.#waiting) {
      const members = [...this.#members]
      const mayAdd = members.length < MOST_THREADS && members.every(isOverdue)
      const member = members.find((each) => !each.job) ?? (mayAdd ? this.#add() : undefined)
      if (!member) break
      void this.#give(member, job)
    }
    if ([...this.#members].some(({ job }) => job))
      this.#reviewTimer = setTimeout(() => this.#review(), REVIEW_EVERY)
  }

  /** Fails every job and ends every thread. A later job starts a new one. */
  async clear(reason: Error): Promise<void> {
    for (const job of this.#waiting) job.fail(reason)
    this.#waiting.clear()
    for (const { job } of this.#members) job?.fail(reason)
    await Promise.all([...this.#members].map((member) => this.#end(member)))
  }
}
