// A thread costs more memory than a small cluster's state does, so small clusters share one.
import { threadScript } from '../../installation.ts'
import { SharedThread } from '../threads/shared-thread.ts'

/** Few enough that a quick question of each, all at once, does not hold up recording. */
const MOST_SHARING = 10

export class RecordingThreads {
  #shared: SharedThread[] = []

  ofItsOwn(): SharedThread {
    return new SharedThread(threadScript('recording-thread'))
  }

  withRoom(): SharedThread {
    this.#shared = this.#shared.filter(({ size }) => size > 0)
    const found = this.#shared.find(({ size }) => size < MOST_SHARING)
    if (found) return found
    const started = this.ofItsOwn()
    this.#shared.push(started)
    return started
  }

  /** Keeps a thread for its one tenant. False when it has others. */
  reserve(thread: SharedThread): boolean {
    if (thread.size > 1) return false
    this.#shared = this.#shared.filter((each) => each !== thread)
    return true
  }
}
