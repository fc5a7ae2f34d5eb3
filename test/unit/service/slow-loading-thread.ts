// A thread in which SQLite's addon is slow to load. `stage` is 1 meanwhile, and 2 afterwards.
import { workerData as stage } from 'node:worker_threads'
import { connectToParent } from '../../../electron/service/threads/thread.ts'

const { dlopen } = process
process.dlopen = (...args) => {
  Atomics.store(stage, 0, 1)
  Atomics.wait(stage, 0, 1, 500)
  dlopen(...args)
  Atomics.store(stage, 0, 2)
}

connectToParent({})
