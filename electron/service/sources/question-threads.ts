import { BerthError } from '../../../engine/errors.ts'
import { questions, type Answer, type AskOptions, type Progress } from '../../api/index.ts'
import { whereItRuns, type RunsOn } from '../../api/method.ts'
import { valueOf } from '../../api/reply.ts'
import type { Basis } from '../moments/question-thread.ts'
import type { Question } from '../questions/answer.ts'
import { cancelled, Pool, type JobOptions } from '../threads/pool.ts'
import { QuestionThread, type RemoteHolder } from './question-thread.ts'

export const placeOf = ({ name, params }: Question): RunsOn => whereItRuns(questions[name], params)

interface Needs {
  /** While true, the thread that finds why workloads wait is kept for a person. */
  readonly isLikelyAsked?: () => boolean
  /** Small clusters may be many, so their threads save memory rather than time. */
  readonly isSmall?: () => boolean
}

/** The threads that answer for one source, a pool for each sort of question. */
export class QuestionThreads {
  readonly #pools: Record<Exclude<RunsOn, 'recording'>, Pool<QuestionThread>>
  #holderIsFree: Promise<unknown> = Promise.resolve()

  constructor({ isLikelyAsked, isSmall }: Needs = {}) {
    const startThread = (progress: (progress: Progress) => void): QuestionThread =>
      new QuestionThread(progress, { hasSmallYoungHeap: isSmall?.() })
    this.#pools = {
      history: new Pool(startThread),
      scheduling: new Pool(startThread),
      bulk: new Pool(startThread, isLikelyAsked)
    }
  }

  #poolFor(question: Question): Pool<QuestionThread> {
    const place = placeOf(question)
    const { history, scheduling, bulk } = this.#pools
    // The past has no recording thread, and its look-ups go with the other quick ones.
    if (place === 'recording' || place === 'history') return history
    // A free thread has the state already, which a new one would first have to read.
    return place === 'bulk' || (scheduling.isEmpty && bulk.hasFreeThread) ? bulk : scheduling
  }

  /** `prepare` runs once a thread is free, so that the present is not old by then. */
  ask(
    question: Question,
    options: JobOptions,
    prepare: (thread: QuestionThread) => Promise<Basis>
  ): Promise<Answer<unknown>> {
    return this.#poolFor(question).run(
      async (thread) => thread.ask(question, await prepare(thread)),
      options
    )
  }

  /** One at a time: a thread reads all its waiting messages before it turns to its watches. */
  askHolder(
    question: Question,
    holder: RemoteHolder,
    { signal }: AskOptions
  ): Promise<Answer<unknown>> {
    const answered = this.#holderIsFree.then(async () => {
      if (signal?.aborted) throw cancelled()
      return valueOf(await holder.ask(question))
    })
    this.#holderIsFree = answered.then(
      () => undefined,
      () => undefined
    )
    return answered
  }

  async #clear(reason: string): Promise<void> {
    const error = new BerthError('unanswerable', reason)
    await Promise.all(Object.values(this.#pools).map((pool) => pool.clear(error)))
  }

  /** For when the source takes up another history file. */
  restart(): Promise<void> {
    return this.#clear("The cluster's history has begun anew. Ask again.")
  }

  close(): Promise<void> {
    return this.#clear('The cluster was closed.')
  }
}
