import { createHash } from 'node:crypto'
import { basename, resolve } from 'node:path'
import { BerthError } from '../../../engine/errors.ts'
import type { Time } from '../../../engine/cluster/kinds/index.ts'
import type { Answer, AskOptions, Coverage } from '../../api/index.ts'
import { valueOf } from '../../api/reply.ts'
import { threadScript } from '../../installation.ts'
import type { FilesRequest } from '../moments/files-moment.ts'
import type { FilesFunctions } from '../moments/files-thread.ts'
import type { Question } from '../questions/answer.ts'
import { Thread } from '../threads/thread.ts'
import { placeOf, QuestionThreads } from './question-threads.ts'
import { NO_STATUS, type ListedSource } from './source.ts'

type Known = Omit<Coverage, 'complete'>

/** Dumps and manifests, read once and held by a thread of their own. */
export class Dump implements ListedSource {
  /** The same for the same paths. */
  readonly id: string
  readonly #name: string
  readonly #thread: Thread<FilesFunctions>
  readonly #threads = new QuestionThreads()
  readonly #known: Known

  /** Rejects with what is wrong with the files. */
  static async open(request: FilesRequest): Promise<Dump> {
    const paths = [...new Set(request.paths.map((path) => resolve(path)))]
    const workerData: FilesRequest = { ...request, paths }
    const thread = new Thread<FilesFunctions>(threadScript('files-thread'), { workerData }, {})
    try {
      return new Dump(paths, thread, valueOf(await thread.remote.read()))
    } catch (error) {
      await thread.terminate()
      throw error
    }
  }

  private constructor(paths: readonly string[], thread: Thread<FilesFunctions>, known: Known) {
    const [first = '', ...others] = paths
    this.id = `dump:${createHash('sha256').update(paths.join('\0')).digest('hex').slice(0, 12)}`
    this.#name = basename(first) + (others.length > 0 ? ` and ${others.length} more` : '')
    this.#thread = thread
    this.#known = known
  }

  summary(): ReturnType<ListedSource['summary']> {
    const { version, blindspots, at: dataAt } = this.#known
    const name = this.#name
    return { ...NO_STATUS, name, origin: 'dump', state: 'recorded', version, blindspots, dataAt }
  }

  #noPast(): BerthError {
    return new BerthError('unanswerable', `${this.#name} holds one moment, and no history.`)
  }

  async ask(
    question: Question,
    at: Time | undefined,
    options: AskOptions
  ): Promise<Answer<unknown>> {
    if (at !== undefined && at !== this.#known.at) throw this.#noPast()
    const { remote } = this.#thread
    if (placeOf(question) === 'recording') return this.#threads.askHolder(question, remote, options)
    return this.#threads.ask(question, options, async (thread) => {
      await thread.copyFrom(remote)
      return { type: 'copy' }
    })
  }

  exportTo(): Promise<void> {
    return Promise.reject(this.#noPast())
  }

  async close(): Promise<void> {
    await Promise.all([this.#threads.close(), this.#thread.terminate()])
  }
}
