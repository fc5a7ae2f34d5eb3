// One worker for several parties, each with a channel of its own.
import { MessageChannel, type MessagePort } from 'node:worker_threads'
import type { BirpcReturn } from 'birpc'
import { connect, failCalls } from './thread.ts'
import { portToParent, startWorker, type StartedWorker } from './worker.ts'

export interface Tenant<Remote extends object> {
  readonly remote: BirpcReturn<Remote, object>
  /** Resolves with the reason once it has left, or the thread is gone. */
  readonly ended: Promise<string>
  /** The thread ends with its last tenant. */
  leave(): Promise<void>
  /** Ends the thread, for all its tenants. */
  terminate(): Promise<void>
}

export class SharedThread {
  readonly #started: StartedWorker
  readonly #tenants = new Set<(reason: string) => void>()

  constructor(script: string) {
    this.#started = startWorker(script, { hasSmallYoungHeap: true })
    void this.#started.ended.then((reason) => this.#tenants.forEach((end) => end(reason)))
  }

  /** 0 once it has ended, or is ending. */
  get size(): number {
    return this.#tenants.size
  }

  admit<Remote extends object>(data: unknown, local: object): Tenant<Remote> {
    const { port1: own, port2: port } = new MessageChannel()
    const remote = connect<Remote, object>(own, local)
    const { promise: ended, resolve } = Promise.withResolvers<string>()
    const end = (reason: string): void => {
      this.#tenants.delete(end)
      own.close()
      failCalls(remote, reason)
      resolve(reason)
    }
    const { worker, terminate } = this.#started
    const leave = async (): Promise<void> => {
      end('it was stopped')
      if (this.size === 0) await terminate()
    }
    this.#tenants.add(end)
    worker.postMessage({ data, port }, [port])
    return { remote, ended, leave, terminate }
  }
}

/** The worker's own end. */
export function serveTenants<Data>(serve: (data: Data, port: MessagePort) => void): void {
  portToParent().on('message', ({ data, port }: { data: Data; port: MessagePort }) =>
    serve(data, port)
  )
}
