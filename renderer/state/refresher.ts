/**
 * Runs a job again on request, never twice at once. Requests that come meanwhile fold into one
 * more run. After a run it rests at least half as long as the run took, so that a slow question
 * about a busy cluster leaves the backend a third of its time.
 */
export class Refresher {
  readonly #job: () => Promise<void>
  readonly #leastRest: number
  #running = false
  #wanted: 'no' | 'soon' | 'now' = 'no'
  #rest: ReturnType<typeof setTimeout> | undefined

  /** `job` reports its own failures. */
  constructor(job: () => Promise<void>, leastRest: number) {
    this.#job = job
    this.#leastRest = leastRest
  }

  /** Something changed: run after the current run and its rest. */
  soon(): void {
    if (this.#wanted === 'no') this.#wanted = 'soon'
    if (!this.#running && this.#rest === undefined) void this.#run()
  }

  /** The user is waiting: skip the rest. */
  now(): void {
    this.#wanted = 'now'
    if (!this.#running) void this.#run()
  }

  /** Forgets the requests made so far. */
  cancel(): void {
    this.#wanted = 'no'
  }

  async #run(): Promise<void> {
    clearTimeout(this.#rest)
    this.#wanted = 'no'
    this.#running = true
    const started = Date.now()
    await this.#job()
    this.#running = false
    this.#afterRun(Date.now() - started)
  }

  #afterRun(took: number): void {
    if (this.#wanted === 'now') return void this.#run()
    this.#rest = setTimeout(
      () => {
        this.#rest = undefined
        if (this.#wanted !== 'no') void this.#run()
      },
      Math.max(this.#leastRest, took / 2)
    )
  }
}
