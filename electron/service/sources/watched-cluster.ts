import pLimit from 'p-limit'
import { latestHistory } from '../../../db/index.ts'
import { BerthError } from '../../../engine/errors.ts'
import type { Time } from '../../../engine/cluster/kinds/index.ts'
import { sameValue } from '../../../engine/cluster/values/same.ts'
import type { Answer, Notice, QuestionResult } from '../../api/index.ts'
import type { Basis } from '../moments/question-thread.ts'
import type { Question } from '../questions/answer.ts'
import { NO_STATUS, type ListedSource } from './source.ts'
import { HistoryFile } from './history-file.ts'
import { ProfileLearner } from './profile-learner.ts'
import { lastKnown, lastSize } from './stored-cluster.ts'
import type { RecordingFigures, RecordingStatus } from '../recording/reports.ts'
import type { RecordingOptions } from '../recording/served-recording.ts'
import type { QuestionThread } from './question-thread.ts'
import { placeOf, QuestionThreads } from './question-threads.ts'
import type { RecordingThreads } from './recording-threads.ts'
import type { JobOptions } from '../threads/pool.ts'
import { Supervisor } from './supervisor.ts'
import { askForUpkeep } from './upkeep-thread.ts'

type Remote = NonNullable<Supervisor['thread']>['remote']

/** Of all clusters together, since each takes a thread that holds a whole state. */
const judgeOnOwnThread = pLimit(2)

/** A context that is being watched and recorded. Routes each question to the thread that can answer. */
export class WatchedCluster implements ListedSource {
  options: RecordingOptions
  readonly supervisor: Supervisor
  status: RecordingStatus
  figures: RecordingFigures | undefined
  readonly #threads = new QuestionThreads({
    // Someone may ask why a pod waits at any time, and a large state takes seconds to rebuild.
    isLikelyAsked: () => this.supervisor.isLarge && this.figures?.hasWaitingPod === true,
    isSmall: () => !this.supervisor.isLarge
  })
  readonly learner = new ProfileLearner({
    history: () => this.#beingWritten(),
    keep: (learned) => void this.supervisor.thread?.remote.learn.asEvent(learned)
  })
  #history: HistoryFile | undefined
  readonly #closing = new AbortController()
  /** When history last was current; null while it holds no moment. */
  #recordedAt: Time | null

  constructor(
    options: RecordingOptions,
    threads: RecordingThreads,
    notify: (notice: Notice) => void
  ) {
    const { dataDir, context } = options
    const file = latestHistory(dataDir, context)
    const known = file ? lastKnown(file) : NO_STATUS
    const size = file ? lastSize(file) : 0
    this.options = options
    this.#history = file ? new HistoryFile(file) : undefined
    this.#recordedAt = known.dataAt
    this.status = {
      ...NO_STATUS,
      version: known.version,
      state: 'connecting',
      synced: false,
      file: null,
      setAside: null,
      warnings: []
    }
    const update = (status: RecordingStatus): void => {
      this.#adopt(status)
      notify({ type: 'clusters' })
    }
    this.supervisor = new Supervisor(threads, () => this.options, size, {
      status: update,
      figures: (figures) => {
        this.figures = figures
        this.learner.hear(figures)
      },
      changed: () => notify({ type: 'changed', cluster: context }),
      judge: async (waiters, at, remedies) => {
        const params = { waiters, remedies, toStore: true }
        const { result } = await this.#judge({ name: 'waitCauses', params }, at)
        return (result as QuestionResult<'waitCauses'>).causes
      },
      crashed: (reason) => {
        const problem = {
          cause: `Berth's worker for this cluster crashed: ${reason}`,
          nextStep: 'It is being restarted.'
        }
        update({ ...this.status, state: 'disconnected', synced: false, problem })
      }
    })
  }

  #adopt(status: RecordingStatus): void {
    if (
      status.file &&
      (status.file !== this.#history?.path || status.setAside !== this.status.setAside)
    ) {
      if (this.#history) void this.#threads.restart()
      this.#history = new HistoryFile(status.file)
      this.#recordedAt = null
    }
    if (status.file && (status.synced || this.status.synced))
      this.#recordedAt = lastKnown(status.file).dataAt
    this.status = { ...status, version: status.version ?? this.status.version }
  }

  #beingWritten(): { file: string; isLarge: boolean } | undefined {
    const { synced, notRecording, file } = this.status
    return synced && !notRecording && file ? { file, isLarge: this.supervisor.isLarge } : undefined
  }

  #judge(question: Question, at: Time): Promise<Answer<unknown>> {
    const { signal } = this.#closing
    const history = this.#beingWritten()
    if (history && !history.isLarge) return askForUpkeep({ ...history, question, at, signal })
    return judgeOnOwnThread(() =>
      this.ask(question, this.status.notRecording ? undefined : at, { isUpkeep: true, signal })
    )
  }

  configure(options: RecordingOptions): void {
    if (sameValue(options.settings, this.options.settings)) return
    this.options = options
    void this.supervisor.thread?.remote.configure.asEvent(options.settings)
  }

  summary(): ReturnType<ListedSource['summary']> {
    const { state, problem, progress, version, notRecording, blindspots } = this.status
    const dataAt = this.figures?.currentAt ?? this.#recordedAt
    const name = this.options.context
    return {
      name,
      origin: 'context',
      state,
      problem,
      progress,
      version,
      notRecording,
      blindspots,
      optionalKinds: this.status.optionalKinds,
      dataAt
    }
  }

  #recorded(): HistoryFile {
    if (this.#history && this.#recordedAt !== null) return this.#history
    const cause = this.status.notRecording ?? this.status.problem?.cause
    throw new BerthError(
      'unanswerable',
      `Nothing has been recorded of this cluster yet. ${cause ?? ''}`.trim()
    )
  }

  /** History is the cheaper way to hand the present to another thread, while it is being written. */
  async #handOver(question: Question, thread: QuestionThread, remote: Remote): Promise<Basis> {
    const { inHistory, usageAt, unwritten, ...moment } = await remote.present()
    const file = this.#recordedAt === null ? undefined : this.#history?.path
    const onlyHistory = placeOf(question) === 'history'
    if (!onlyHistory) await thread.setUsage(usageAt, () => remote.usageJson())
    if (file && (inHistory || onlyHistory)) {
      thread.dropCopy()
      return { type: 'present', file, unwritten, ...moment }
    }
    await thread.copyFrom(remote)
    return { type: 'copy', file, unwritten }
  }

  async ask(asked: Question, at: Time | undefined, options: JobOptions): Promise<Answer<unknown>> {
    const { context, source } = this.options
    const question = { kubectl: { context, kubeconfig: source.path }, ...asked }
    const threads = this.#threads
    const remote = this.supervisor.thread?.remote
    const { synced, progress } = this.status
    // Until the first lists are in, the last recorded moment is the best that is known.
    if (at !== undefined || !remote || (!synced && (this.#recordedAt !== null || !progress))) {
      const { path: file } = this.#recorded()
      // The moment may lie after the last one that could be written.
      const isLate = at !== undefined && this.status.notRecording && at > (this.#recordedAt ?? 0)
      return threads.ask(question, options, async () => ({
        type: 'past',
        file,
        at: at ?? Date.now(),
        unwritten: isLate ? (await remote?.present())?.unwritten : undefined
      }))
    }
    if (placeOf(question) === 'recording') return threads.askHolder(question, remote, options)
    return threads.ask(question, options, (thread) => this.#handOver(question, thread, remote))
  }

  async exportTo(target: string, from: Time, to: Time): Promise<void> {
    await this.supervisor.thread?.remote.present()
    await this.#recorded().exportTo(target, from, to)
  }

  async close(): Promise<void> {
    this.#closing.abort()
    this.learner.close()
    await Promise.all([this.supervisor.stop(), this.#threads.close()])
  }
}
