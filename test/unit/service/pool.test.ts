import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { Pool } from '../../../electron/service/threads/pool.ts'

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

const pass = (milliseconds: number) => vi.advanceTimersByTimeAsync(milliseconds)

function scene(isWanted?: () => boolean) {
  const threads = []
  const pool = new Pool((report) => {
    const { promise: ended, resolve } = Promise.withResolvers()
    const thread = { ended, report, isEnded: false }
    threads.push(thread)
    return Object.assign(thread, { terminate: async () => resolve((thread.isEnded = true)) })
  }, isWanted)
  /** A job that reads for `reading` milliseconds, and then answers until it is told to finish. */
  function start(reading = 0, isUpkeep = false) {
    const { promise, resolve: finish } = Promise.withResolvers()
    const leaving = new AbortController()
    const job = { finish, leave: () => leaving.abort(), thread: undefined, outcome: undefined }
    const work = (thread) => {
      job.thread = thread
      setTimeout(() => thread.report({ stage: 'answering' }), reading)
      return promise
    }
    pool.run(work, { signal: leaving.signal, isUpkeep }).then(
      (value) => (job.outcome = value),
      (error) => (job.outcome = error.message)
    )
    return job
  }
  return { pool, threads, start }
}

test('quick jobs share one thread, which is let go when idle', async () => {
  const { threads, start } = scene()
  const jobs = [start(), start()]
  for (const [i, job] of jobs.entries()) await pass(100).then(() => job.finish(i))
  await pass(1000)
  expect(jobs.map(({ outcome }) => outcome)).toEqual([0, 1])
  expect(threads).toMatchObject([{ isEnded: false }])
  await pass(120_000)
  expect(threads).toMatchObject([{ isEnded: true }])
})

test('a job behind a long one gets a second thread, and the next waits until one is left', async () => {
  const { threads, start } = scene()
  const [first, second, third] = [start(), start(), start()]
  await pass(5000)
  expect([first.thread, second.thread, third.thread]).toEqual([threads[0], threads[1], undefined])
  second.leave()
  await pass(200)
  expect(second.outcome).toMatch(/cancelled/)
  expect(threads.map(({ isEnded }) => isEnded)).toEqual([false, true, false])
  expect(third.thread).toBe(threads[2])
})

test('a job that is left while it waits never starts', async () => {
  const { start } = scene()
  const [first, second] = [start(), start()]
  second.leave()
  first.finish('done')
  await pass(5000)
  expect(second).toMatchObject({ thread: undefined, outcome: expect.stringMatching(/cancelled/) })
})

test('a thread that was slow to read its state is given as long before it is ended', async () => {
  const { threads, start } = scene()
  start(3000).leave()
  await pass(5500)
  expect(threads[0].isEnded).toBe(false)
  await pass(1000)
  expect(threads[0].isEnded).toBe(true)
})

test('of the threads that only upkeep has used, all pools together keep the last two', async () => {
  const scenes = [scene(), scene(), scene(), scene()]
  scenes[0].start().finish()
  for (const { start } of scenes) await pass(100).then(() => start(0, true).finish())
  await pass(100)
  expect(scenes.map(({ threads }) => threads[0].isEnded)).toEqual([false, true, false, false])
})

test('an idle thread stays for as long as it is wanted', async () => {
  let isWanted = true
  const { threads, start } = scene(() => isWanted)
  start().finish()
  await pass(600_000)
  expect(threads).toMatchObject([{ isEnded: false }])
  isWanted = false
  await pass(120_000)
  expect(threads).toMatchObject([{ isEnded: true }])
})

test.each([
  ['cleared during a job', ({ pool }) => pool.clear(new Error('Closed'))],
  ['lost during a job', ({ threads }) => threads[0].terminate()],
  ['lost while idle', ({ threads }, job) => (job.finish(), pass(1).then(threads[0].terminate))]
])('a wanted thread that is %s leaves no timer behind', async (_name, end) => {
  const wanted = scene(() => true)
  const job = wanted.start()
  await pass(100)
  await end(wanted, job)
  job.finish()
  await pass(600_000)
  expect(vi.getTimerCount()).toBe(0)
})
