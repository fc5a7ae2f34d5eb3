import { setTimeout as sleep } from 'node:timers/promises'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { expect, test } from 'vitest'
import { WeakTable } from '../../../engine/cluster/values/weak-table.ts'

setFlagsFromString('--expose-gc')
const collectGarbage = runInNewContext('gc')

test('the entries of values that nobody holds go, and the others stay', async () => {
  const table = new WeakTable()
  const held = []
  for (let i = 0; i < 20_000; i++) {
    const value = { i }
    // In pairs, so that a held value shares its hash with one that goes.
    table.add(i >> 1, value)
    if (i % 100 < 1 || i % 100 > 98) held.push(value)
  }
  expect(table.size).toBe(10_000)
  await sleep(0)
  collectGarbage()
  await expect.poll(() => table.size).toBe(held.length)
  for (const value of held) expect(table.find(value.i >> 1, ({ i }) => i === value.i)).toBe(value)
})
