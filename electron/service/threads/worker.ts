// The start and the end of a worker, from both sides.
import { getPriority, setPriority } from 'node:os'
import { setFlagsFromString } from 'node:v8'
import { parentPort, type MessagePort, type Worker } from 'node:worker_threads'
import { loadSqlite } from '../../../db/index.ts'
import { messageOf } from '../../../engine/errors.ts'
import { workerWithHeap, type ThreadOptions } from './heaps.ts'

export interface StartedWorker {
  readonly worker: Worker
  /** Resolves with the reason once the thread is gone. */
  readonly ended: Promise<string>
  readonly terminate: () => Promise<void>
}

/** The script calls `portToParent` before it posts anything. */
export function startWorker(script: string, options: ThreadOptions): StartedWorker {
  // Node strips types with WebAssembly, and V8 13.6 can free such code while another thread uses it.
  if (script.endsWith('.ts')) setFlagsFromString('--no-wasm-code-gc')
  const worker = workerWithHeap(script, options)
  let reason = 'it was stopped'
  worker.on('error', (error) => (reason = messageOf(error)))
  const ended = new Promise<string>((resolve) => worker.once('exit', () => resolve(reason)))
  const hasLoaded = new Promise((resolve) => worker.once('message', resolve))
  const terminate = async (): Promise<void> => {
    // A thread that is ended while it loads SQLite takes the whole process with it.
    await Promise.race([hasLoaded, ended])
    await worker.terminate()
  }
  return { worker, ended, terminate }
}

const WORKER_NICENESS = 5

/** With few cores, the window must get its turn. Only on Linux is a priority one thread's own. */
function yieldToWindow(): void {
  if (!process.versions.electron || process.platform !== 'linux') return
  try {
    setPriority(Math.max(getPriority(), WORKER_NICENESS))
  } catch {
    // A sandbox may forbid it, which costs smoothness alone.
  }
}

/** The worker's own end. From here on, it may be ended at any time. */
export function portToParent(): MessagePort {
  if (!parentPort) throw new Error('This module runs only in a worker thread.')
  yieldToWindow()
  loadSqlite()
  parentPort.postMessage('loaded')
  return parentPort
}
