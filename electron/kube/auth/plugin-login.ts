// The locks are shared by all threads of the process, and a thread that dies lets go of its own.
import { createHash } from 'node:crypto'
import { locks } from 'node:worker_threads'
import { cannotConnect, KubeFailure } from '../failure.ts'
import { LOG_IN_AGAIN, runPlugin, type Login, type PluginCall } from './plugin-process.ts'

const RUNNING = 'berth-plugin-running'
const EXPIRY_MARGIN = 10_000
/** A wrong clock must not turn every request into a login. */
const LEAST_REUSE = 1000

/** An exec plugin's credential: cached until it expires, and not tried again after a failure. */
export class PluginLogin {
  readonly #call: PluginCall
  /** Held after a failure, to stop other contexts that log in with the very same command. */
  readonly #failedLock: string
  #cached?: { readonly login: Login; readonly until: number }
  #pending?: Promise<Login>
  #failure?: KubeFailure
  #releaseFailure?: () => void
  #userAsked = false

  constructor(call: PluginCall) {
    this.#call = call
    const digest = createHash('sha256').update(JSON.stringify(call.exec)).digest('hex')
    this.#failedLock = `berth-plugin-failed-${digest}`
    call.signal.addEventListener('abort', () => this.#releaseFailure?.(), { once: true })
  }

  async current(): Promise<Login> {
    if (this.#failure) throw this.#failure
    if (this.#cached && Date.now() < this.#cached.until) return this.#cached.login
    return (this.#pending ??= this.#logIn().finally(() => (this.#pending = undefined)))
  }

  /** The server refused this credential, so it is not used again. */
  discard(login: object): void {
    if (this.#cached?.login === login) this.#cached = undefined
  }

  /** Nothing runs from now until `allow`. */
  async block(failure: KubeFailure): Promise<void> {
    if (this.#failure || this.#call.signal.aborted) return
    this.#failure = failure
    const released = new Promise<void>((release) => (this.#releaseFailure = release))
    await new Promise<void>((held) => {
      void locks.request(this.#failedLock, { mode: 'shared' }, () => (held(), released))
    })
  }

  allow(): void {
    this.#failure = undefined
    this.#userAsked = true
    this.#releaseFailure?.()
  }

  #logIn(): Promise<Login> {
    return locks.request(RUNNING, async () => {
      this.#call.signal.throwIfAborted()
      await this.#checkOthers()
      this.#userAsked = false
      try {
        const login = await runPlugin(this.#call)
        const until = Math.max(login.expiresAt - EXPIRY_MARGIN, Date.now() + LEAST_REUSE)
        this.#cached = { login, until }
        return login
      } catch (error) {
        if (error instanceof KubeFailure) await this.block(error)
        throw error
      }
    })
  }

  async #checkOthers(): Promise<void> {
    const { held } = await locks.query()
    if (!this.#userAsked && held.some(({ name }) => name === this.#failedLock)) {
      throw cannotConnect('The same login has just failed for another context.', LOG_IN_AGAIN)
    }
  }
}
