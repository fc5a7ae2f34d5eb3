import { expect, test } from 'vitest'
import { Supervisor } from '../../../electron/service/sources/supervisor.ts'

/** A thread that several share, whose one tenant reports a first list of `expected` objects. */
function listing(expected, hasOthers, lastSize) {
  const steps = []
  const threads = {
    withRoom: () => thread('shared'),
    ofItsOwn: () => thread('own'),
    reserve: () => !hasOthers
  }
  const thread = (name) => ({
    admit(_options, listener) {
      const { promise: ended, resolve } = Promise.withResolvers()
      steps.push(name)
      queueMicrotask(() => listener.status({ progress: { objects: 500, expected } }))
      const remote = { stop: async () => steps.push('stop') }
      return { remote, ended, leave: async () => resolve('it was stopped') }
    }
  })
  const listener = { status: () => undefined, crashed: () => steps.push('crashed') }
  return { steps, supervisor: new Supervisor(threads, () => ({}), lastSize, listener) }
}

test.each([
  ['a small cluster stays', 5000, true, 5000, ['shared', 'stop']],
  ['a large one moves out', 150_000, true, 0, ['shared', 'stop', 'own', 'stop']],
  ['a large one that is alone stays', 150_000, false, 0, ['shared', 'stop']],
  ['one that was large in its history never shares', 150_000, true, 150_000, ['own', 'stop']]
])('%s', async (_name, expected, hasOthers, lastSize, steps) => {
  const scene = listing(expected, hasOthers, lastSize)
  await new Promise(setImmediate)
  await scene.supervisor.stop()
  expect(scene.steps).toEqual(steps)
})
