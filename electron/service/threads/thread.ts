import type { MessagePort, Worker } from 'node:worker_threads'
import { createBirpc, type BirpcReturn } from 'birpc'
import { BerthError } from '../../../engine/errors.ts'
import type { ThreadOptions } from './heaps.ts'
import { portToParent, startWorker, type StartedWorker } from './worker.ts'

export function connect<Remote extends object, Local extends object>(
  port: Worker | MessagePort,
  local: Local
): BirpcReturn<Remote, Local> {
  return createBirpc<Remote, Local>(local, {
    post: (message) => port.postMessage(message),
    on: (listener) => port.on('message', listener),
    timeout: -1
  })
}

export function failCalls(remote: Pick<BirpcReturn<object>, '$close'>, reason: string): void {
  remote.$close(new BerthError('unanswerable', `The cluster's worker ended: ${reason}`))
}

/** A worker thread whose functions are called like local ones. */
export class Thread<Remote extends object, Local extends object = object> {
  readonly remote: BirpcReturn<Remote, Local>
  /** Resolves with the reason once the thread is gone. Calls still under way then fail. */
  readonly ended: Promise<string>
  readonly #started: StartedWorker

  constructor(script: string, options: ThreadOptions, local: Local) {
    this.#started = startWorker(script, options)
    this.remote = connect(this.#started.worker, local)
    this.ended = this.#started.ended
    void this.ended.then((reason) => failCalls(this.remote, reason))
  }

  terminate(): Promise<void> {
    return this.#started.terminate()
  }
}

/** The worker's own end. */
export function connectToParent<Remote extends object, Local extends object>(
  local: Local
): BirpcReturn<Remote, Local> {
  return connect(portToParent(), local)
}
