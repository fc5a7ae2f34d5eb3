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

/** Ending a thread while it loads SQLite aborts the whole process. */
const loading = new Set<Promise<unknown>>()

/** For before the process exits, which ends every thread. */
export async function threadsHaveLoaded(): Promise<void> {
  await Promise.all(loading)
}

/** The script must call `portToParent` first: `terminate` waits for its message. */
export function startWorker(script: string, options: ThreadOptions): StartedWorker {
  // Node strips types with WebAssembly, and V8 13.6 can free such code while another thread uses it.
  if (script.endsWith('.ts')) setFlagsFromString('--no-wasm-code-gc')
  const worker = workerWithHeap(script, options)
  let reason = 'it was stopped'
  worker.on('error', (error) => (reason = messageOf(error)))
  const ended = new Promise<string>((resolve) => worker.once('exit', () => resolve(reason)))
  const loaded = Promise.race([new Promise((resolve) => worker.once('message', resolve)), ended])
  loading.add(loaded)
  void loaded.then(() => loading.delete(loaded))
  const terminate = async (): Promise<void> => {
    await loaded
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

/** The worker's side. Loads SQLite, then tells the parent that it is safe to terminate. */
export function portToParent(): MessagePort {
  if (!parentPort) throw new Error('This module runs only in a worker thread.')
  yieldToWindow()
  loadSqlite()
  parentPort.postMessage('loaded')
  return parentPort
}
