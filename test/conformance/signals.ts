import { EventEmitter, once } from 'node:events'
import { keyOf, type Raw } from '../lab/api.ts'
import type { Cluster } from '../lab/index.ts'

const PATIENCE_MS = 120_000
const SCORE = /"Plugin scored node for pod" pod="(.+?)" plugin="(.+?)" node="(.+?)" score=(\d+)/
const MILESTONE =
  /"((?:Add|Delete) event for (?:node|scheduled pod)|Successfully bound pod to node)" \w+="(.+?)"/

/** The log lines that `Signals` reads, without the cost of logging everything. */
export const LOG_FLAG = '--vmodule=schedule_one=10,generic_scheduler=10,scheduler=2,eventhandlers=3'

export type Scores = Record<string, Record<string, number>>

/** What the scheduler's log and a watch of pods have shown so far. */
export class Signals {
  readonly pods = new Map<string, Raw>()
  /** Weighted scores by pod, node and plugin. */
  readonly scores = new Map<string, Scores>()
  readonly #milestones = new Set<string>()
  readonly #changes = new EventEmitter().setMaxListeners(0)
  readonly #stop = new AbortController()
  readonly #cluster: Cluster
  #panic: string | undefined

  constructor(cluster: Cluster) {
    this.#cluster = cluster
    cluster.scheduler.onLine((line) => this.#read(line))
    const change = (pod: Raw, deleted = false): void => {
      if (deleted) this.pods.delete(keyOf(pod))
      else this.pods.set(keyOf(pod), pod)
      this.#changes.emit('change')
    }
    const list = (pods: Raw[]): void => pods.forEach((pod) => change(pod))
    void cluster.api.follow('Pod', { list, change }, this.#stop.signal)
  }

  async until<T>(what: string, check: () => T): Promise<NonNullable<T>> {
    let signal: AbortSignal | undefined
    for (;;) {
      const value = check()
      if (value) return value
      if (this.#panic) throw new Error(`The scheduler crashed before ${what}: ${this.#panic}`)
      signal ??= AbortSignal.timeout(PATIENCE_MS)
      await once(this.#changes, 'change', { signal }).catch(() => {
        const log = this.#cluster.schedulerLog.slice(-20).join('\n')
        throw new Error(`Waited in vain for ${what}. The scheduler's last lines:\n${log}`)
      })
    }
  }

  /** Waits for a log line about an object, and uses it up. */
  async logged(message: string, object: Raw): Promise<void> {
    const milestone = `${message} ${keyOf(object)}`
    await this.until(milestone, () => this.#milestones.delete(milestone))
  }

  /** For a new run of the scheduler. */
  forgetLog(): void {
    this.#milestones.clear()
    this.scores.clear()
    this.#cluster.schedulerLog.length = 0
  }

  stop(): void {
    this.#stop.abort()
  }

  #read(line: string): void {
    const [, pod, plugin, node, score] = SCORE.exec(line) ?? []
    if (pod) {
      const scores = this.scores.get(pod) ?? {}
      this.scores.set(pod, { ...scores, [node!]: { ...scores[node!], [plugin!]: Number(score) } })
    }
    const [, message, subject] = MILESTONE.exec(line) ?? []
    if (message) this.#milestones.add(`${message} ${subject}`)
    else if (line.startsWith('panic: ')) this.#panic = line
    else return
    this.#changes.emit('change')
  }
}
