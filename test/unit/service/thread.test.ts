import { join } from 'node:path'
import { expect, test } from 'vitest'
import { Service } from '../../../electron/service/service.ts'
import { Thread } from '../../../electron/service/threads/thread.ts'
import { scratchFolder } from '../../lab/index.ts'

function start(name) {
  const stage = new Int32Array(new SharedArrayBuffer(4))
  return { stage, thread: new Thread(join(import.meta.dirname, name), { workerData: stage }, {}) }
}

test.each([
  ['at once', 0],
  ['while SQLite loads', 1]
])('a thread that is ended %s first finishes loading it', async (_when, reached) => {
  const { stage, thread } = start('slow-loading-thread.ts')
  await expect
    .poll(() => Atomics.load(stage, 0), { interval: 5, timeout: 60_000 })
    .toBeGreaterThanOrEqual(reached)
  await thread.terminate()
  expect(Atomics.load(stage, 0)).toBe(2)
  expect(await thread.ended).toBe('it was stopped')
})

test('a service closes only once every thread has loaded SQLite, since the process may exit next', async () => {
  const source = { env: { HOME: scratchFolder().path, KUBECONFIG: '/nowhere' } }
  const service = new Service({ dataDir: scratchFolder().path, source, picker: {} })
  await service.call('clusters', {})
  const { stage, thread } = start('slow-loading-thread.ts')
  await service.close()
  expect(Atomics.load(stage, 0)).toBe(2)
  await thread.terminate()
})

test('a thread that fails to start can be ended, and tells why it failed', async () => {
  const { thread } = start('missing-thread.ts')
  await thread.terminate()
  expect(await thread.ended).toMatch(/missing-thread/)
})
