// Upkeep is what Berth asks for itself: learning profiles, and finding why workloads wait. Starting
// a thread costs more than reading a small cluster's state, so all clusters take turns on one.
import pLimit from 'p-limit'
import type { Time } from '../../../engine/cluster/kinds/index.ts'
import type { Answer } from '../../api/index.ts'
import type { Question } from '../questions/answer.ts'
import { cancelled } from '../threads/pool.ts'
import { QuestionThread } from './question-thread.ts'

const IDLE_LIMIT = 30_000
/** One job that never ended would hold up those of every other cluster. */
const LONGEST_JOB = 600_000
const THREAD_OPTIONS = { isUnhurried: true, hasSmallYoungHeap: true }

export interface UpkeepJob {
  readonly question: Question
  readonly file: string
  readonly at: Time | undefined
  /** Only the end of a thread gives the memory of a large state back at once. */
  readonly isLarge: boolean
  /** Cancels the job. It also ends the idle thread afterwards, unless another job has used it. */
  readonly signal: AbortSignal
}

type UpkeepAnswer = Answer<unknown> & { readonly took: number }

class UpkeepThread {
  readonly #inTurn = pLimit(1)
  #thread: QuestionThread | undefined
  #forgetLastJob = (): void => undefined

  ask(job: UpkeepJob): Promise<UpkeepAnswer> {
    return this.#inTurn(async () => {
      const { question, file, at, isLarge, signal } = job
      if (signal.aborted) throw cancelled()
      this.#forgetLastJob()
      const startedAt = performance.now()
      const thread = (this.#thread ??= new QuestionThread(() => undefined, THREAD_OPTIONS))
      const end = (): void => void this.#end()
      let deadline = setTimeout(end, LONGEST_JOB).unref()
      signal.addEventListener('abort', end)
      this.#forgetLastJob = () => {
        signal.removeEventListener('abort', end)
        clearTimeout(deadline)
      }
      try {
        const answer = await thread.ask(question, { type: 'past', file, at })
        await (isLarge ? this.#end() : thread.closeHistory())
        clearTimeout(deadline)
        if (this.#thread) deadline = setTimeout(end, IDLE_LIMIT).unref()
        return { ...answer, took: performance.now() - startedAt }
      } catch (error) {
        await this.#end()
        throw error
      }
    })
  }

  async #end(): Promise<void> {
    const thread = this.#thread
    this.#thread = undefined
    this.#forgetLastJob()
    await thread?.terminate()
  }
}

// Apart, so that the jobs of small clusters never wait for a long one.
const [forSmall, forLarge] = [new UpkeepThread(), new UpkeepThread()]

export function askForUpkeep(job: UpkeepJob): Promise<UpkeepAnswer> {
  return (job.isLarge ? forLarge : forSmall).ask(job)
}
