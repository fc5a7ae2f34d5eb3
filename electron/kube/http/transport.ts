// HTTP/2 where the server offers it: all watches share a connection, and a ping, which costs the
// API server no request, shows that it is alive. Otherwise HTTP/1.1, a connection a request.
// Not undici: it drops a connection after one late ping, so a stalled thread on a slow link loses
// its download, and it costs each thread 0.1 s and 8 MB to load.
import { once } from 'node:events'
import type { Agent, IncomingHttpHeaders, IncomingMessage } from 'node:http'
import http2 from 'node:http2'
import type { Socket } from 'node:net'
import type { Duplex, Readable } from 'node:stream'
import type { TLSSocket } from 'node:tls'
import { http } from '../../slow-libraries.ts'
import { codeOf } from '../contract/failure.ts'
import { dial, type Route } from './dial.ts'

export interface Answer {
  readonly status: number
  readonly headers: IncomingHttpHeaders
  readonly body: Readable
  /** Once the body has ended. An HTTP/2 stream whose connection closes ends with no error. */
  wasCut(): boolean
}

export type Headers = Readonly<Record<string, string | string[]>>

/** Room for a page of a list to arrive while the one before is parsed. */
const STREAM_WINDOW = 8 * 1024 * 1024
const CONNECTION_WINDOW = 8 * STREAM_WINDOW
const STREAMS_A_SESSION = 100

const CLOSING = /^(ECONNRESET|EPIPE|ERR_HTTP2_(STREAM_ERROR|GOAWAY_SESSION|INVALID_SESSION))$/

export const CUT = Object.assign(new Error('Cut short'), { code: 'ECONNRESET' })

const ignore = (): void => undefined

/** Sends GET, and has no way to send anything else. */
export class Transport {
  readonly #route: Route
  readonly #onHeard: () => void
  readonly #closed = new AbortController()
  /** Each with the number of its open streams. */
  readonly #sessions = new Map<http2.ClientHttp2Session, number>()
  #dialling?: Promise<void>
  #agent?: Agent

  constructor(route: Route, onHeard: () => void) {
    this.#route = route
    this.#onHeard = onHeard
    if (route.anonymous || route.server.protocol === 'http:') this.#agent = this.#newAgent()
  }

  get usesHttp1(): boolean {
    return this.#agent !== undefined
  }

  /** A connection that the server was just closing is no outage, so it gets a second try. */
  async get(path: string, headers: Headers, signal: AbortSignal): Promise<Answer> {
    try {
      return await this.#send(path, headers, signal)
    } catch (error) {
      if (!CLOSING.test(codeOf(error))) throw error
      return this.#send(path, headers, signal)
    }
  }

  async #send(path: string, headers: Headers, signal: AbortSignal): Promise<Answer> {
    for (;;) {
      signal.throwIfAborted()
      this.#closed.signal.throwIfAborted()
      if (this.#agent) return this.#getOverHttp1(this.#agent, path, headers, signal)
      const session = this.#freeSession()
      if (session) return this.#getOverHttp2(session, path, headers, signal)
      await (this.#dialling ??= this.#open().finally(() => (this.#dialling = undefined)))
    }
  }

  /** False when there is no connection that can be pinged. */
  ping(): boolean {
    const open = [...this.#sessions.keys()].filter((each) => !each.closed && !each.destroyed)
    for (const session of open) session.ping((error) => error ?? this.#onHeard())
    return open.length > 0
  }

  /** Lets the requests under way finish, and keeps no connection after them. */
  retire(): void {
    for (const session of this.#sessions.keys()) session.close()
  }

  close(): void {
    this.#closed.abort()
    for (const session of this.#sessions.keys()) session.destroy()
    this.#agent?.destroy()
  }

  #freeSession(): http2.ClientHttp2Session | undefined {
    for (const [session, streams] of this.#sessions) {
      if (session.closed || session.destroyed) continue
      const allowed = session.remoteSettings.maxConcurrentStreams || STREAMS_A_SESSION
      if (streams < Math.min(allowed, STREAMS_A_SESSION)) return session
    }
    return undefined
  }

  async #open(): Promise<void> {
    const socket = await dial(this.#route, ['h2', 'http/1.1'], this.#closed.signal)
    if ((socket as TLSSocket).alpnProtocol !== 'h2') {
      socket.destroy()
      this.#agent = this.#newAgent()
      return
    }
    const session = http2.connect(this.#route.server.origin, {
      createConnection: () => socket,
      settings: { initialWindowSize: STREAM_WINDOW, enablePush: false },
      maxSessionMemory: 256
    })
    session.on('error', ignore).on('close', () => {
      this.#sessions.delete(session)
      socket.destroy()
    })
    session.once('connect', () => {
      if (!session.destroyed) session.setLocalWindowSize(CONNECTION_WINDOW)
    })
    this.#sessions.set(session, 0)
    if (this.#closed.signal.aborted) session.destroy()
  }

  #newAgent(): Agent {
    const agent = new (http().Agent)({ keepAlive: true, maxFreeSockets: 2, timeout: 5000 })
    agent.createConnection = (_, done?: (error: Error | null, socket: Duplex) => void) => {
      dial(this.#route, ['http/1.1'], this.#closed.signal).then(
        (socket) => done?.(null, socket),
        (error: Error) => done?.(error, undefined as unknown as Socket)
      )
      return undefined
    }
    return agent
  }

  async #getOverHttp1(
    agent: Agent,
    path: string,
    headers: Headers,
    signal: AbortSignal
  ): Promise<Answer> {
    const host = this.#route.server.host
    const request = http().get({ agent, path, signal, headers: { ...headers, host } })
    request.on('error', ignore)
    const [body] = (await once(request, 'response')) as [IncomingMessage]
    body.on('error', ignore)
    return {
      status: body.statusCode ?? 0,
      headers: body.headers,
      body,
      wasCut: () => !body.complete
    }
  }

  #getOverHttp2(
    session: http2.ClientHttp2Session,
    path: string,
    headers: Headers,
    signal: AbortSignal
  ): Promise<Answer> {
    const count = (step: number): void => {
      const streams = this.#sessions.get(session)
      if (streams !== undefined) this.#sessions.set(session, streams + step)
    }
    const body = session.request({ ...headers, ':method': 'GET', ':path': path }, { signal })
    count(1)
    return new Promise((resolve, reject) => {
      body.on('response', (answer) => {
        resolve({
          status: answer[':status'] ?? 0,
          headers: answer,
          body,
          wasCut: () => Boolean(body.rstCode)
        })
      })
      body.on('error', reject).on('close', () => {
        count(-1)
        reject(CUT)
      })
    })
  }
}
