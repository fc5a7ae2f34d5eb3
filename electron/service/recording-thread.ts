// The worker that holds one cluster's watches, live state and writer.
import { workerData } from 'node:worker_threads'
import type { Time } from '../../engine/model/index.ts'
import { sameValue } from '../../engine/trim/index.ts'
import type { Answer, ClusterSummary } from '../api/index.ts'
import { replyOf } from '../api/reply.ts'
import { ClusterWatch, type KubeconfigSource } from '../kube/index.ts'
import { answer, type Question } from './answer.ts'
import { HistoryNeeded, liveMoment } from './live-moment.ts'
import { Recorder, type RecorderSettings } from './recorder.ts'
import { connectToParent } from './thread.ts'

export interface RecordingOptions {
  readonly dataDir: string
  readonly source: KubeconfigSource
  readonly context: string
  readonly namespaces?: readonly string[]
  readonly settings: RecorderSettings
}

/** What a change of is news. */
export interface RecordingStatus extends Pick<
  ClusterSummary,
  'state' | 'problem' | 'progress' | 'version' | 'notRecording' | 'blindspots'
> {
  /** The first lists are in the live state, and committed unless `notRecording`. */
  readonly synced: boolean
  readonly file: string | null
  /** Where a corrupt file was moved. */
  readonly setAside: string | null
  readonly warnings: readonly string[]
}

/** What changes all the time. */
export interface RecordingFigures {
  readonly currentAt: Time | null
  readonly usageAt: Time | null
  readonly lag: number | null
  readonly changes: number
  readonly gaps: number
  readonly historyBytes: number | null
  readonly requests: number
  readonly receivedBytes: number
}

export interface RecordingListener {
  status(status: RecordingStatus): void
  figures(figures: RecordingFigures): void
  changed(): void
}

const TICK = 250
const TICKS_PER_FIGURES = 4

const { dataDir, source, context, namespaces, settings } = workerData as RecordingOptions
const recorder = new Recorder(dataDir, context, settings)
const watch = new ClusterWatch({ source, context, namespaces }, recorder)

function status(): RecordingStatus {
  const { journal, snapshot, sampler } = recorder.live
  const setAside = journal?.writer?.setAside
  const warnings = [
    sampler.scrapeFailure,
    setAside && `The history file was corrupt. It is kept as ${setAside}, and a new one is begun.`
  ]
  return {
    state: recorder.connection.phase,
    problem: recorder.connection.problem,
    progress: recorder.syncProgress,
    version: snapshot.info.version ?? null,
    notRecording: journal?.failure ?? null,
    blindspots: snapshot.info.blindspots,
    synced: recorder.isSynced,
    file: journal?.path ?? null,
    setAside: setAside ?? null,
    warnings: warnings.flatMap((warning) => warning || [])
  }
}

function currentAt(): Time | null {
  const { isSynced, gap, connection, live } = recorder
  if (isSynced) return gap?.from ?? watch.currentAt ?? null
  const showsFirstPages = connection.phase === 'syncing' && !live.resumed && live.changes > 0
  return showsFirstPages ? Date.now() : null
}

function figures(): RecordingFigures {
  return {
    currentAt: currentAt(),
    usageAt: recorder.latestUsage?.at ?? null,
    lag: recorder.lag,
    changes: recorder.live.changes,
    gaps: recorder.gapsSeen,
    historyBytes: recorder.live.journal?.writer?.bytes() ?? null,
    requests: watch.traffic.requests,
    receivedBytes: watch.traffic.bytes
  }
}

function commit(): void {
  recorder.live.journal?.writer?.flush(Date.now())
}

/** Null when the question needs history, which is then up to date for it. */
function answerLive(question: Question, alone: boolean): Answer<unknown> | null {
  try {
    return answer(question, liveMoment(recorder, alone))
  } catch (error) {
    if (!(error instanceof HistoryNeeded)) throw error
    commit()
    return null
  }
}

const functions = {
  ask: (question: Question, alone: boolean) => replyOf(() => answerLive(question, alone)),
  commit,
  usageJson: () => JSON.stringify([...(recorder.latestUsage?.byPod.values() ?? [])]),
  configure: (changed: RecorderSettings) => recorder.configure(changed),
  retry: () => watch.retry(),
  wake: () => watch.wake(),
  async stop(): Promise<void> {
    clearInterval(ticker)
    watch.stop()
    await watching
    recorder.close()
  }
}

export type RecordingFunctions = typeof functions

const listener = connectToParent<RecordingListener, RecordingFunctions>(functions)
let ticks = 0
let told: { status?: RecordingStatus; revision?: number } = {}

const ticker = setInterval(() => {
  recorder.tick(Date.now())
  const latest = { status: status(), revision: recorder.live.snapshot.revision }
  const news = !sameValue(latest.status, told.status)
  if (news || ++ticks % TICKS_PER_FIGURES === 0) void listener.figures.asEvent(figures())
  if (news) void listener.status.asEvent(latest.status)
  if (news || latest.revision !== told.revision) void listener.changed.asEvent()
  told = latest
}, TICK)

// A rejection here is a fault of Berth's own. It ends the worker, which is then started afresh.
const watching = watch.run()
