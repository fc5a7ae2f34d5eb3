import { basename, dirname } from 'node:path'
import { listHistories, type HistoryEntry } from '../../../db/index.ts'
import { BerthError } from '../../../engine/errors.ts'
import type { ClusterList, ClusterSummary, Notice } from '../../api/index.ts'
import { sampleFolder } from '../../installation.ts'
import { NO_STATUS, type ListedSource } from '../sources/source.ts'
import { Contexts, type ContextOptions } from './contexts.ts'
import { Dump } from '../sources/dump.ts'
import type { FilesRequest } from '../moments/files-moment.ts'
import { HistoryFile } from '../sources/history-file.ts'
import { StoredCluster } from '../sources/stored-cluster.ts'
import { RemoteRecorder } from '../sources/remote-recorder.ts'
import { threadsHaveLoaded } from '../threads/worker.ts'
import { SettingsStore } from './settings-store.ts'
import type { RecorderAccess } from '../../api/settings.ts'
import { withNames } from './names.ts'

interface Listed {
  readonly id: string
  readonly watched: boolean
  readonly cluster: ListedSource
}

function unwatched(name: string): ListedSource {
  const refuse = (): Promise<never> =>
    Promise.reject(
      new BerthError('unanswerable', `${name} is not being watched. Tick it in the cluster list.`)
    )
  return {
    summary: () => ({ ...NO_STATUS, name, origin: 'context', state: 'off' }),
    ask: refuse,
    exportTo: refuse
  }
}

/** Every cluster that Berth can show, wherever it comes from. */
export class Fleet {
  readonly settings: SettingsStore
  readonly contexts: Contexts
  recorders: readonly RemoteRecorder[]
  readonly #options: ContextOptions
  readonly #notify: (notice: Notice) => void
  /** By path. */
  readonly #recorded = new Map<string, StoredCluster>()
  /** By id. They last until they are closed, or Berth is. */
  readonly #dumps = new Map<string, Dump>()
  #histories: { readonly written: string; readonly entries: HistoryEntry[] } | undefined
  #samples: HistoryEntry[] | undefined

  constructor(options: ContextOptions, notify: (notice: Notice) => void) {
    this.#options = options
    this.#notify = notify
    this.settings = new SettingsStore(options.dataDir)
    this.contexts = new Contexts(options, this.settings, this.#notify)
    const remote = options.contexts ? [] : this.settings.current.recorders
    this.recorders = remote.map((access) => new RemoteRecorder(access, this.#notify))
    for (const recorder of this.recorders) void recorder.follow()
  }

  #shown(id: string, cluster: ListedSource): Listed {
    return { id, cluster, watched: !this.settings.current.hidden.includes(id) }
  }

  #inFile(name: string, origin: ClusterSummary['origin'], path: string): StoredCluster {
    const cluster = this.#recorded.get(path) ?? new StoredCluster(name, origin, path)
    this.#recorded.set(path, cluster)
    return cluster
  }

  #sample(): Listed[] {
    const nothingElse = this.contexts.names.length + this.recorders.length + this.#dumps.size === 0
    return (nothingElse ? (this.#samples ??= listHistories(sampleFolder)) : []).map(
      ({ context = '', file }) =>
        this.#shown(`sample:${context}`, this.#inFile(context, 'sample', file))
    )
  }

  /** Listing opens every file, so it is done again only when a worker has taken up another. */
  #inDataFolder(): HistoryEntry[] {
    const written = [...this.contexts.watched.values()].map(({ status }) => status.file).join()
    if (this.#histories?.written !== written) {
      this.#histories = { written, entries: listHistories(this.#options.dataDir) }
    }
    return this.#histories.entries
  }

  /** Opened files, and histories that no context leads to any more. */
  #stored(): Listed[] {
    const { names } = this.contexts
    const inUse = ({ role, context = '' }: HistoryEntry): boolean =>
      role === 'current' && names.includes(context)
    return this.#inDataFolder()
      .filter((entry) => !inUse(entry))
      .map(({ file, role, context = basename(dirname(file)) }) => {
        if (role === 'imported')
          return this.#shown(`file:${basename(file)}`, this.#inFile(context, 'file', file))
        const id = `history:${basename(dirname(file))}/${basename(file)}`
        const name = role === 'former' ? `${context} (before it was re-created)` : context
        const watched = this.settings.current.watched?.includes(id) ?? false
        return { id, watched, cluster: this.#inFile(name, 'history', file) }
      })
  }

  #all(): Listed[] {
    return [
      ...this.contexts.names.map((id) => {
        const cluster = this.contexts.watched.get(id)
        return { id, watched: cluster !== undefined, cluster: cluster ?? unwatched(id) }
      }),
      ...this.recorders
        .flatMap((each) => each.clusters())
        .map(([id, cluster]) => this.#shown(id, cluster)),
      ...[...this.#dumps].map(([id, dump]) => this.#shown(id, dump)),
      ...this.#sample(),
      // A recorder serves only what it was told to record.
      ...(this.#options.contexts ? [] : this.#stored())
    ]
  }

  list(): ClusterList {
    const warnings = [
      ...this.contexts.kubeconfig.warnings,
      this.settings.problem,
      ...this.recorders.map(({ problem }) => problem?.cause),
      ...[...this.contexts.watched].flatMap(([name, { status, learner }]) =>
        status.warnings.concat(learner.failure ?? []).map((warning) => `${name}: ${warning}`)
      )
    ]
    return {
      clusters: withNames(
        this.#all().map(({ id, watched, cluster }) => ({ ...cluster.summary(), id, watched })),
        this.settings.current.names
      ),
      warnings: warnings.filter((warning) => warning !== undefined)
    }
  }

  get(id: string): ListedSource {
    const listed = this.#all().find((each) => each.id === id)
    if (!listed) throw new BerthError('not-found', `There is no cluster named ${id}.`)
    return listed.cluster
  }

  /** Returns the id of the cluster in it. */
  async openHistory(path: string): Promise<string> {
    const file = await new HistoryFile(path).importTo(this.#options.dataDir)
    this.#histories = undefined
    this.#notify({ type: 'clusters' })
    return `file:${basename(file)}`
  }

  /** Returns the cluster's id. Paths that are open already are read afresh. */
  async openFiles(request: FilesRequest): Promise<string> {
    const dump = await Dump.open(request)
    const replaced = this.#dumps.get(dump.id)
    this.#dumps.set(dump.id, dump)
    const { hidden } = this.settings.current
    if (hidden.includes(dump.id))
      this.settings.update({ hidden: hidden.filter((id) => id !== dump.id) })
    this.#notify({ type: 'clusters' })
    await replaced?.close()
    return dump.id
  }

  async closeFiles(id: string): Promise<void> {
    const dump = this.#dumps.get(id)
    if (!dump) throw new BerthError('not-found', `No files are open as ${id}.`)
    this.#dumps.delete(id)
    this.#notify({ type: 'clusters' })
    await dump.close()
  }

  /** Rejects, and changes nothing, unless the recorder answers to this token. */
  async addRecorder(access: RecorderAccess): Promise<void> {
    const recorder = new RemoteRecorder(access, this.#notify)
    await recorder.refresh().catch(async (error: unknown) => {
      await recorder.close()
      throw error
    })
    await this.removeRecorder(access.address)
    this.recorders = [...this.recorders, recorder]
    void recorder.follow()
  }

  async removeRecorder(address: string): Promise<void> {
    const recorder = this.recorders.find((each) => each.address === address)
    this.recorders = this.recorders.filter((each) => each !== recorder)
    await recorder?.close()
  }

  async close(): Promise<void> {
    const inFiles = [...this.#recorded.values(), ...this.#dumps.values()]
    const parts = [this.contexts, ...this.recorders, ...inFiles]
    await Promise.all(parts.map((part) => part.close()))
    await threadsHaveLoaded()
  }
}
