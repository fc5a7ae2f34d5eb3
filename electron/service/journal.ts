import { historyFile, HistoryWriter } from '../../db/index.ts'
import { messageOf } from '../../engine/errors.ts'
import { KINDS, type Time } from '../../engine/model/index.ts'
import type { Snapshot } from '../../engine/snapshot/snapshot.ts'
import type { Preferences } from '../api/index.ts'

const DAY = 86_400_000
const RETRY_EVERY = 10_000
const PRUNE_EVERY = 15_000

/** A cluster's history file from the writing side. While it cannot be written, watching goes on. */
export class Journal {
  writer: HistoryWriter | undefined
  path: string | undefined
  readonly #dataDir: string
  readonly #context: string
  readonly #identity: string | undefined
  #openFailure: string | undefined
  #retryAt = 0
  #pruneAt = 0

  constructor(dataDir: string, context: string, identity: string | undefined) {
    this.#dataDir = dataDir
    this.#context = context
    this.#identity = identity
    this.#open()
  }

  #open(): void {
    try {
      this.path = historyFile(this.#dataDir, this.#context, this.#identity)
      this.writer = HistoryWriter.open(this.path, {
        context: this.#context,
        clusterId: this.#identity
      })
      this.#openFailure = undefined
    } catch (error) {
      this.#openFailure = messageOf(error)
    }
  }

  /** Why nothing is being recorded. */
  get failure(): string | undefined {
    return this.#openFailure ?? this.writer?.failure?.message
  }

  /** Now and then after a failure, tries to record again. True when that has just worked. */
  recover(snapshot: Snapshot, now: Time, clockOffset: number): boolean {
    if (!this.failure || now < this.#retryAt) return false
    this.#retryAt = now + RETRY_EVERY
    if (!this.writer) this.#open()
    const live = KINDS.flatMap((kind) => snapshot.all(kind))
    return this.writer?.resume(live, now, clockOffset) ?? false
  }

  /** One small step, so that recording is never held up for long. */
  prune({ days, gigabytes, disruptionDays }: Preferences['retention'], now: Time): void {
    if (now < this.#pruneAt) return
    const limits = {
      maxAgeMs: days * DAY,
      maxBytes: gigabytes * 1e9,
      disruptionAgeMs: disruptionDays * DAY
    }
    if (!this.writer?.prune(limits, now)) this.#pruneAt = now + PRUNE_EVERY
  }
}
