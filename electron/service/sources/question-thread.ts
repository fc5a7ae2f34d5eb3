import type { BirpcReturn } from 'birpc'
import type { Time } from '../../../engine/cluster/kinds/index.ts'
import type { Answer, Progress } from '../../api/index.ts'
import { valueOf } from '../../api/reply.ts'
import { threadScript } from '../../installation.ts'
import type { Holder } from '../moments/holder.ts'
import type { Basis, QuestionFunctions, QuestionListener } from '../moments/question-thread.ts'
import type { Question } from '../questions/answer.ts'
import type { ThreadOptions } from '../threads/heaps.ts'
import { isListing, withItems } from '../threads/pieces.ts'
import { Thread } from '../threads/thread.ts'

export type RemoteHolder = Pick<BirpcReturn<Holder>, keyof Holder>

let started = 0

/** The main thread's end of one worker that answers questions. */
export class QuestionThread {
  readonly ended: Promise<string>
  readonly #id = ++started
  readonly #thread: Thread<QuestionFunctions, QuestionListener>
  #holder: RemoteHolder | undefined
  #usageAt: Time | null = null

  constructor(progress: (progress: Progress) => void, options: ThreadOptions) {
    this.#thread = new Thread(threadScript('question-thread'), options, { progress })
    this.ended = this.#thread.ended
    void this.ended.then(() => this.#leaveHolder())
  }

  #leaveHolder(): void {
    // A holder that has ended has nothing to forget.
    this.#holder?.forgetCopy(this.#id).catch(() => undefined)
    this.#holder = undefined
  }

  /** Brings this thread's copy of a state up to date. */
  async copyFrom(holder: RemoteHolder): Promise<void> {
    this.#holder = holder
    for (let last = false; !last;) {
      const piece = await holder.nextPiece(this.#id)
      await this.#thread.remote.takePiece(piece)
      last = piece.last
    }
  }

  dropCopy(): void {
    if (this.#holder) this.#thread.remote.dropCopy().catch(() => undefined)
    this.#leaveHolder()
  }

  /** `json` is called only for a reading that this thread does not have. */
  async setUsage(at: Time | null, json: () => Promise<string>): Promise<void> {
    if (at === this.#usageAt) return
    await this.#thread.remote.setUsage(at === null ? undefined : await json())
    this.#usageAt = at
  }

  async ask(question: Question, basis: Basis): Promise<Answer<unknown>> {
    const { remote } = this.#thread
    const { head, unsent } = valueOf(await remote.ask(question, basis))
    const items: unknown[] = []
    while (items.length < unsent) items.push(await remote.nextItem())
    return unsent > 0 && isListing(head) ? withItems(head, items) : head
  }

  closeHistory(): Promise<void> {
    return this.#thread.remote.closeHistory()
  }

  terminate(): Promise<void> {
    return this.#thread.terminate()
  }
}
