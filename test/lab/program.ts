import { spawn, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { closeSync, openSync } from 'node:fs'
import { basename } from 'node:path'
import { createInterface } from 'node:readline'
import { endWithThisProcess } from './janitor.ts'
import { waitFor } from './wait.ts'

const KEPT_LINES = 40

/** One control-plane program, which can be stopped and started again with the same flags. */
export class Program {
  /** Where to append the log instead of reading it: a pipe slows a program that logs much. */
  logFile: string | undefined
  readonly #path: string
  readonly #flags: readonly string[]
  readonly #isReady: () => boolean | Promise<boolean>
  readonly #listeners = new Set<(line: string) => void>()
  #lastLines: string[] = []
  #child: ChildProcess | undefined

  constructor(path: string, flags: readonly string[], isReady: () => boolean | Promise<boolean>) {
    this.#path = path
    this.#flags = flags
    this.#isReady = isReady
  }

  get pid(): number | undefined {
    return this.#child?.pid
  }

  /** Returns the function that stops listening. */
  onLine(listener: (line: string) => void): () => void {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  async start(): Promise<void> {
    if (this.#child) return
    // An empty environment: no proxy, cloud or kubeconfig setting of the user's reaches the lab.
    const log = this.logFile ? openSync(this.logFile, 'a') : 'pipe'
    const child = spawn(this.#path, this.#flags, {
      env: { GOGC: '200', GOMEMLIMIT: '9GiB' },
      stdio: ['ignore', 'ignore', log]
    })
    this.#child = child
    this.#lastLines = []
    endWithThisProcess(child)
    child.on('error', (error) => this.#take(error.message))
    child.on('close', () => {
      if (this.#child === child) this.#child = undefined
    })
    if (log !== 'pipe') closeSync(log)
    else createInterface({ input: child.stderr! }).on('line', (line) => this.#take(line))
    try {
      await waitFor('it to be ready', () => {
        if (this.#child !== child) throw new Error('It ended.')
        return this.#isReady()
      })
    } catch (cause) {
      const log = this.#lastLines.join('\n')
      throw new Error(`${basename(this.#path)} did not start. Its last lines:\n${log}`, { cause })
    }
  }

  /** By default at once: a graceful API server would wait a minute for its watches. */
  async stop(signal: NodeJS.Signals = 'SIGKILL'): Promise<void> {
    if (!this.#child) return
    const closed = once(this.#child, 'close')
    this.#child.kill(signal)
    await closed
  }

  async restart(): Promise<void> {
    await this.stop()
    await this.start()
  }

  /** Freezes the program with its connections open, as a hung server is. */
  pause(): void {
    this.#child?.kill('SIGSTOP')
  }

  resume(): void {
    this.#child?.kill('SIGCONT')
  }

  #take(line: string): void {
    if (this.#lastLines.push(line) > KEPT_LINES) this.#lastLines.shift()
    for (const listener of this.#listeners) listener(line)
  }
}
