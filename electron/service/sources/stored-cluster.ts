import { HistoryReader } from '../../../db/index.ts'
import { messageOf } from '../../../engine/errors.ts'
import type { Time } from '../../../engine/cluster/kinds/index.ts'
import type { Answer, AskOptions, ClusterSummary } from '../../api/index.ts'
import type { Question } from '../questions/answer.ts'
import { NO_STATUS, type ListedSource } from './source.ts'
import { HistoryFile } from './history-file.ts'
import { QuestionThreads } from './question-threads.ts'

type LastKnown = Pick<
  ClusterSummary,
  'version' | 'dataAt' | 'blindspots' | 'optionalKinds' | 'problem'
>

function readOnce<T>(
  path: string,
  read: (history: HistoryReader) => T,
  orElse: (error: unknown) => T
): T {
  let history: HistoryReader | undefined
  try {
    history = HistoryReader.open(path)
    return read(history)
  } catch (error) {
    return orElse(error)
  } finally {
    history?.close()
  }
}

function statusAtEnd(history: HistoryReader): LastKnown {
  const to = history.range()?.to
  if (to === undefined) return NO_STATUS
  const { version = null, blindspots, optionalKinds } = history.infoAt(to)
  return { version, blindspots, optionalKinds, dataAt: to, problem: null }
}

/** What a history file last knew of its cluster. */
export function lastKnown(path: string): LastKnown {
  return readOnce(path, statusAtEnd, (error) => ({
    ...NO_STATUS,
    problem: { cause: messageOf(error), nextStep: 'The file is left as it is.' }
  }))
}

/** 0 for a file that cannot be read, which its recording reports. */
export function lastSize(path: string): number {
  return readOnce(
    path,
    (history) => history.roughSize(),
    () => 0
  )
}

/** History with nothing to connect to: the sample, an opened file, or a cluster that is gone. */
export class StoredCluster implements ListedSource {
  readonly #summary: ReturnType<ListedSource['summary']>
  readonly #file: HistoryFile
  readonly #threads = new QuestionThreads()

  constructor(name: string, origin: ClusterSummary['origin'], path: string) {
    this.#summary = { ...NO_STATUS, ...lastKnown(path), name, origin, state: 'recorded' }
    this.#file = new HistoryFile(path)
  }

  summary(): ReturnType<ListedSource['summary']> {
    return this.#summary
  }

  ask(question: Question, at: Time | undefined, options: AskOptions): Promise<Answer<unknown>> {
    return this.#threads.ask(question, options, async () => ({
      type: 'past',
      file: this.#file.path,
      at
    }))
  }

  exportTo(target: string, from: Time, to: Time): Promise<void> {
    return this.#file.exportTo(target, from, to)
  }

  close(): Promise<void> {
    return this.#threads.close()
  }
}
