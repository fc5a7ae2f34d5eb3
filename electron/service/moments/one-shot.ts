// One moment of any source, for a command that asks and ends.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { HistoryReader, importHistory, latestHistory, listHistories } from '../../../db/index.ts'
import { BerthError } from '../../../engine/errors.ts'
import type { Learned, Time } from '../../../engine/cluster/kinds/index.ts'
import { Snapshot } from '../../../engine/cluster/snapshot/snapshot.ts'
import { withAgreeingSchedulers } from '../../../engine/learning/messages.ts'
import type { ClusterSettings } from '../../api/index.ts'
import { readSchedulerConfig } from '../../files/scheduler-config.ts'
import { loadKubeconfig, type KubeconfigSource } from '../../kube/kubeconfig.ts'
import type { CoveredMoment } from '../questions/answer.ts'
import { keepNewObjectsYoung } from '../threads/heaps.ts'
import type { FilesRequest } from './files-moment.ts'
import { PastMoments } from './past-moment.ts'
import { snapshotMoment } from './snapshot-moment.ts'

/** A running recorder commits far more often than this. */
const STOPPED_AFTER = 60_000

export interface ListRequest {
  readonly type: 'list'
  /** The current one when absent. */
  readonly context?: string
  /** A namespace to try where the whole cluster may not be listed. */
  readonly lookIn?: string
  /** Told what a credential plugin prints while it waits. */
  readonly onPrompt?: (text: string) => void
  /** The app or a recorder on this machine may answer in place of a list. */
  readonly mayAskWatcher?: boolean
}

interface HistoryRequest {
  readonly type: 'history'
  /** An exported file. Without one, the data folder's history of `context`. */
  readonly file?: string
  /** When absent: the only one recorded, or else the kubeconfig's current one. */
  readonly context?: string
  /** The last moment recorded when absent. */
  readonly at?: Time
}

export type OneShotRequest = Pick<FilesRequest, 'schedulerConfig'> &
  (ListRequest | HistoryRequest | ({ readonly type: 'files' } & FilesRequest))

export interface Surroundings {
  readonly dataDir: string
  readonly source: KubeconfigSource
  settingsOf(context: string): ClusterSettings
}

export interface ReadMoment {
  readonly covered: CoveredMoment
  readonly context?: string
  /** The context's own namespace. */
  readonly namespace?: string
  readonly historyFile?: string
  close?(): void
}

/** One list holds no placement to learn from, but a recording of the same cluster may have. */
function learnedEarlier(dataDir: string, context: string, identity?: string): Learned | undefined {
  let history: HistoryReader | undefined
  try {
    const file = latestHistory(dataDir, context)
    history = file ? HistoryReader.open(file) : undefined
    if (!history || history.origin().clusterId !== identity) return undefined
    return history.infoAt(Number.MAX_SAFE_INTEGER).learned
  } catch {
    // The answer does not need history, and a question that does reports the fault.
    return undefined
  } finally {
    history?.close()
  }
}

async function listed(
  { context: wanted, lookIn, onPrompt, schedulerConfig: given }: OneShotRequest & ListRequest,
  { dataDir, source, settingsOf }: Surroundings
): Promise<ReadMoment> {
  const { listOnce } = await import('../../kube/index.ts')
  const { contexts, current, warnings } = loadKubeconfig(source)
  const named = contexts.find(({ name }) => name === (wanted ?? current))
  // With a warning, the context may be there and malformed, which connecting explains.
  if (wanted && !named && contexts.length > 0 && warnings.length === 0) {
    const names = contexts.map(({ name }) => name).join(', ')
    throw new BerthError(
      'unanswerable',
      `The kubeconfig has no context "${wanted}". It has: ${names}.`
    )
  }
  // The window's settings for this context apply here too, so that both give the same answers.
  const saved = settingsOf(named?.name ?? '')
  const schedulerConfig =
    given ??
    (saved.schedulerConfig
      ? readSchedulerConfig(saved.schedulerConfig, 'The saved scheduler configuration')
      : undefined)
  const namespaces = lookIn ? [lookIn, ...(saved.namespaces ?? [])] : saved.namespaces
  keepNewObjectsYoung()
  const listing = await listOnce({ source, context: wanted, onPrompt, namespaces })
  const learned = learnedEarlier(dataDir, listing.context, listing.identity)
  const snapshot = new Snapshot({ ...listing.info, schedulerConfig, learned }, listing.objects)
  snapshot.info = withAgreeingSchedulers(snapshot)
  return {
    covered: { ...snapshotMoment('live', snapshot, Date.now(), listing.clockOffset), warnings },
    context: listing.context,
    namespace: named?.namespace
  }
}

function recordedContext(
  wanted: string | undefined,
  { dataDir, source }: Surroundings
): { context: string; file: string } {
  const recorded = [
    ...new Set(
      listHistories(dataDir).flatMap(({ context, role }) =>
        role === 'current' && context ? [context] : []
      )
    )
  ]
  const context = wanted ?? (recorded.length === 1 ? recorded[0] : loadKubeconfig(source).current)
  const file = context && latestHistory(dataDir, context)
  if (context && file) return { context, file }
  const known =
    recorded.length > 0
      ? `Recorded${context ? ' there' : ` in ${dataDir}`}: ${recorded.join(', ')}.`
      : 'Record some with: berth record'
  const fault = context
    ? `${dataDir} has no history of ${context}.`
    : recorded.length > 0
      ? 'Name a cluster with --context.'
      : `${dataDir} has no history.`
  throw new BerthError('not-found', `${fault} ${known}`)
}

/** A file from someone else is checked whole before it is asked anything. */
function checkedCopy(path: string, cleanUps: (() => void)[]): string {
  const folder = mkdtempSync(join(tmpdir(), 'berth-'))
  cleanUps.push(() => rmSync(folder, { recursive: true, force: true }))
  return importHistory(path, folder)
}

function recorded(request: OneShotRequest & HistoryRequest, around: Surroundings): ReadMoment {
  const cleanUps: (() => void)[] = []
  function close(): void {
    process.off('exit', close)
    // The file is closed before its copy is removed: Windows cannot delete an open file.
    for (const cleanUp of cleanUps.splice(0).reverse()) cleanUp()
  }
  process.once('exit', close)
  try {
    return { ...momentOfHistory(request, around, cleanUps), close }
  } catch (error) {
    close()
    throw error
  }
}

function momentOfHistory(
  request: OneShotRequest & HistoryRequest,
  around: Surroundings,
  cleanUps: (() => void)[]
): ReadMoment {
  const { at, schedulerConfig } = request
  const { context, file } = request.file
    ? { context: undefined, file: checkedCopy(request.file, cleanUps) }
    : recordedContext(request.context, around)
  const history = HistoryReader.open(file)
  cleanUps.push(() => history.close())
  const covered = new PastMoments(history, schedulerConfig ? { schedulerConfig } : {}).at(at)
  const ended = at === undefined && Date.now() - covered.moment.now > STOPPED_AFTER
  const end = new Date(covered.moment.now).toISOString()
  const warnings = ended
    ? [`The recording ends at ${end}. This is as of then, and nothing later is known.`]
    : []
  return {
    covered: { ...covered, warnings: [...warnings, ...(covered.warnings ?? [])] },
    context,
    historyFile: file
  }
}

export async function readMoment(
  request: OneShotRequest,
  around: Surroundings
): Promise<ReadMoment> {
  if (request.type === 'list') return listed(request, around)
  if (request.type === 'history') return recorded(request, around)
  return { covered: await (await import('./files-moment.ts')).filesMoment(request) }
}
