import { pipeline, type Readable } from 'node:stream'
import { buffer } from 'node:stream/consumers'
import { StringDecoder } from 'node:string_decoder'
import { createGunzip } from 'node:zlib'
import type { Credentials } from '../auth/credentials.ts'
import type { Credential } from '../auth/material.ts'
import type { Environment } from '../config/environment.ts'
import type { Target } from '../config/target.ts'
import { KubeFailure } from '../contract/failure.ts'
import { decodeStatus, PROTOBUF } from '../protobuf/answers.ts'
import { Connections } from './connections.ts'
import {
  endlessRedirects,
  garbled,
  networkFailure,
  refusedAfterRedirect,
  silence,
  statusFailure,
  type Status
} from './diagnose.ts'
import { isRedirect, proxyFor, redirectOf, routeOf } from './route.ts'
import { ServerClock } from './server-clock.ts'
import { CUT, type Answer, type Headers, type Transport } from './transport.ts'

export interface Traffic {
  requests: number
  /** Of response bodies, as they crossed the network. */
  bytes: number
}

export type Query = Readonly<Record<string, string | number | boolean | undefined>>

export interface Call {
  readonly path: string
  readonly query?: Query
  readonly signal: AbortSignal
  /** How long the body may be silent. Asked again after each chunk. */
  readonly patience?: () => number
}

/** Protobuf, or JSON text, in chunks. */
export type Body = { readonly protobuf: AsyncIterable<Buffer> } | AsyncIterable<string>

const JSON_TYPE = 'application/json'
/** The API server gives up on a request after a minute. */
const PATIENCE = 70_000
const MAX_SMALL_BODY = 1024 * 1024
const MAX_REDIRECTS = 10
/** Each chunk is a trip to another thread and back. */
const UNPACKING = { chunkSize: 256 * 1024 }

async function* textOf(chunks: AsyncIterable<Buffer>): AsyncGenerator<string> {
  const decoder = new StringDecoder()
  for await (const chunk of chunks) yield decoder.write(chunk)
}

const isProtobuf = ({ headers }: Answer): boolean => headers['content-type'] === PROTOBUF

async function smallBody(chunks: AsyncIterable<string>): Promise<unknown> {
  let text = ''
  for await (const chunk of chunks) {
    text += chunk
    if (text.length > MAX_SMALL_BODY) break
  }
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

/** One connection's worth of GET requests to one API server. Every failure is a KubeFailure. */
export class ApiClient {
  readonly clock = new ServerClock()
  /** When the server last showed that it is there. */
  heardAt = Date.now()
  readonly #target: Target
  readonly #env: Environment
  readonly #server: URL
  readonly #credentials: Credentials
  readonly #traffic: Traffic
  readonly #connections: Connections

  constructor(target: Target, env: Environment, credentials: Credentials, traffic: Traffic) {
    this.#target = target
    this.#env = env
    const route = routeOf(target, env)
    this.#server = route.server
    this.#connections = new Connections(route, () => (this.heardAt = Date.now()))
    this.#credentials = credentials
    this.#traffic = traffic
  }

  get host(): string {
    return this.#server.host
  }

  /** Resolves at a 200, with the body's text in chunks. Abort the signal to leave it unread. */
  async open(call: Call): Promise<AsyncIterable<string>> {
    return textOf(this.#read(await this.#accepted(call, JSON_TYPE), call))
  }

  async openPreferringProtobuf(call: Call): Promise<Body> {
    const answer = await this.#accepted(call, `${PROTOBUF}, ${JSON_TYPE}`)
    const chunks = this.#read(answer, call)
    return isProtobuf(answer) ? { protobuf: chunks } : textOf(chunks)
  }

  async #accepted(call: Call, accept: string): Promise<Answer> {
    let credential = await this.#credential(call.signal)
    let answer = await this.#send(call, accept, credential)
    if (answer.status === 401 && this.#credentials.renew(credential)) {
      answer.body.destroy()
      credential = await this.#credential(call.signal)
      answer = await this.#send(call, accept, credential)
    }
    if (answer.status === 200) {
      this.#credentials.accepted()
      return answer
    }
    const chunks = this.#read(answer, call)
    const status = (await (isProtobuf(answer)
      ? buffer(chunks)
          .then(decodeStatus)
          .catch(() => undefined)
      : smallBody(textOf(chunks)))) as Status | undefined
    if (answer.status === 401) throw this.#credentials.giveUp(credential)
    throw statusFailure({ ...status, code: answer.status }, answer.headers['retry-after'])
  }

  async json(call: Call): Promise<Record<string, unknown>> {
    const value = await smallBody(await this.open(call))
    if (typeof value !== 'object' || value === null) throw garbled(call.path)
    return value as Record<string, unknown>
  }

  get hasPings(): boolean {
    return this.#connections.hasPings
  }

  ping(): boolean {
    return this.#connections.ping()
  }

  close(): void {
    this.#connections.close()
  }

  /** A login may outlast the request that began it. */
  #credential(signal: AbortSignal): Promise<Credential> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted()
      const leave = (): void => reject(signal.reason as Error)
      signal.addEventListener('abort', leave, { once: true })
      this.#credentials
        .current()
        .then(resolve, reject)
        .finally(() => signal.removeEventListener('abort', leave))
    })
  }

  #urlOf({ path, query }: Call): URL {
    const url = new URL(this.#server.origin)
    url.pathname = this.#server.pathname.replace(/\/+$/, '') + path
    for (const [name, value] of Object.entries(query ?? {})) {
      if (value !== undefined) url.searchParams.set(name, String(value))
    }
    return url
  }

  /** Follows redirects. Once one has left the server, the request goes on without credentials. */
  async #send(call: Call, accept: string, credential: Credential): Promise<Answer> {
    // Like kubectl, Berth sends no credentials in the clear.
    const authorization = this.#server.protocol === 'https:' && credential.authorization
    const identity = { ...this.#target.impersonation, ...(authorization && { authorization }) }
    let url = this.#urlOf(call)
    let left = false
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      left ||= url.origin !== this.#server.origin
      const transport = left
        ? this.#connections.toOtherHost(url, proxyFor(url, this.#target, this.#env))
        : this.#connections.toServer(credential)
      const answer = await this.#get(
        transport,
        url,
        { accept, ...(!left && identity) },
        call.signal
      )
      const refused = left && [401, 403].includes(answer.status)
      if (refused || isRedirect(answer)) answer.body.destroy()
      if (refused) throw refusedAfterRedirect(this.host, url.host, answer.status)
      if (!isRedirect(answer)) return answer
      url = redirectOf(answer, url)
    }
    throw endlessRedirects(this.host)
  }

  async #get(transport: Transport, url: URL, given: Headers, signal: AbortSignal): Promise<Answer> {
    // On loopback too: a list is written 4 kB at a time, which costs both ends more than gzip.
    const compress = !this.#target.disableCompression
    const headers = {
      'user-agent': 'berth',
      ...(compress && { 'accept-encoding': 'gzip' }),
      ...given
    }
    const late = new AbortController()
    const timer = setTimeout(() => late.abort(), PATIENCE)
    const sentAt = Date.now()
    this.#traffic.requests++
    try {
      const either = AbortSignal.any([signal, late.signal])
      const answer = await transport.get(url.pathname + url.search, headers, either)
      this.heardAt = Date.now()
      this.clock.observe(answer.headers.date, sentAt, this.heardAt)
      return answer
    } catch (error) {
      throw error instanceof KubeFailure ? error : networkFailure(error, url.host)
    } finally {
      clearTimeout(timer)
    }
  }

  async *#read({ body, headers, wasCut }: Answer, call: Call): AsyncGenerator<Buffer> {
    const gunzip = headers['content-encoding'] === 'gzip' ? createGunzip(UNPACKING) : undefined
    const source: Readable = gunzip ? pipeline(body, gunzip, () => undefined) : body
    const wait = (): NodeJS.Timeout => {
      const since = Date.now()
      const giveUp = (): void => void source.destroy(silence(this.host, since))
      return setTimeout(giveUp, call.patience?.() ?? PATIENCE)
    }
    let timer = wait()
    try {
      for await (const chunk of source as AsyncIterable<Buffer>) {
        clearTimeout(timer)
        this.heardAt = Date.now()
        if (!gunzip) this.#traffic.bytes += chunk.length
        yield chunk
        timer = wait()
      }
      if (wasCut()) throw CUT
    } catch (error) {
      throw error instanceof KubeFailure ? error : networkFailure(error, this.host)
    } finally {
      clearTimeout(timer)
      this.#traffic.bytes += gunzip?.bytesWritten ?? 0
    }
  }
}
