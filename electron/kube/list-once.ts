import { BerthError } from '../../engine/errors.ts'
import type { Access, ClusterInfo, ClusterObject } from '../../engine/cluster/kinds/index.ts'
import { ClusterWatch, type WatchOptions } from './cluster-watch.ts'
import { loadKubeconfig, type KubeconfigSource } from './kubeconfig.ts'
import type { Scope, ServerFacts } from './contract/sink.ts'
import { DEFAULT_TIMING } from './watch/timing.ts'

export interface ListOptions extends Omit<WatchOptions, 'context' | 'follow'> {
  /** The current one when absent. */
  readonly context?: string
  /** Told what a credential plugin prints while it waits, such as a device code. */
  readonly onPrompt?: (text: string) => void
}

export interface Listing {
  readonly context: string
  readonly info: ClusterInfo
  readonly identity?: string
  readonly objects: readonly ClusterObject[]
  /** The server's clock minus ours. */
  readonly clockOffset: number
}

/** For each page, the server also counts all that is left, so fewer pages cost it less. */
const PAGE_SIZES = [DEFAULT_TIMING.pageSizes[0], 10_000] as const

function currentContext(source: KubeconfigSource): string {
  const { current, contexts, files, warnings } = loadKubeconfig(source)
  if (current) return current
  const cause =
    contexts.length > 0
      ? 'The kubeconfig has no current context. Name one with --context.'
      : `There is no context in ${files.join(', ') || 'a kubeconfig'}. Set KUBECONFIG, or pass --kubeconfig or -f.`
  throw new BerthError('not-found', [...warnings, cause].join(' '))
}

/** Lists every kind once. The first failure to connect is thrown, with its cause and next step. */
export async function listOnce(options: ListOptions): Promise<Listing> {
  const context = options.context ?? currentContext(options.source)
  const lists = new Map<Scope, readonly ClusterObject[]>()
  let server: ServerFacts = {}
  let access: Access = { blindspots: [] }
  let clockOffset = 0
  let failure: BerthError | undefined
  const ignore = (): void => undefined
  const watch: ClusterWatch = new ClusterWatch(
    { ...options, context, follow: false, timing: { pageSizes: PAGE_SIZES, ...options.timing } },
    {
      server: (facts) => (server = facts),
      list: (scope, objects) => lists.set(scope, objects),
      access: (found) => (access = found),
      clockOffset: (offset) => (clockOffset = offset),
      synced: () => watch.stop(),
      state: ({ phase, problem }) => {
        if (phase === 'connecting' && problem) options.onPrompt?.(problem.cause)
        if (phase !== 'disconnected' || !problem) return
        const nextStep = problem.nextStep.replace(/ ?Berth keeps trying\.$/, '')
        failure = new BerthError('unanswerable', `${context}: ${problem.cause} ${nextStep}`)
        watch.stop()
      },
      page: ignore,
      change: ignore,
      progress: ignore,
      gapOpened: ignore,
      gapClosed: ignore,
      usage: ignore
    }
  )
  await watch.run()
  if (failure) throw failure
  const info = { version: server.version, ...access }
  const objects = [...lists.values()].flat()
  return { context, info, identity: server.identity, objects, clockOffset }
}
