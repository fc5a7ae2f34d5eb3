import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { Refresher } from '../../../renderer/state/refresher.ts'

beforeEach(() => vi.useFakeTimers({ now: 0 }))
afterEach(() => vi.useRealTimers())

function jobTaking(milliseconds: number) {
  const starts: number[] = []
  const refresher = new Refresher(() => {
    starts.push(Date.now())
    return new Promise((resolve) => setTimeout(resolve, milliseconds))
  }, 400)
  return { refresher, starts }
}

test('a burst of changes during a run costs one more run, after the rest', async () => {
  const { refresher, starts } = jobTaking(100)
  for (let change = 0; change < 50; change++) refresher.soon()
  await vi.runAllTimersAsync()
  expect(starts).toEqual([0, 500])
})

test('a slow job rests half as long as it ran', async () => {
  const { refresher, starts } = jobTaking(3000)
  refresher.soon()
  refresher.soon()
  await vi.runAllTimersAsync()
  expect(starts).toEqual([0, 4500])
})

test('a waiting user skips the rest, but never overlaps a run', async () => {
  const { refresher, starts } = jobTaking(100)
  refresher.now()
  refresher.now()
  refresher.soon()
  await vi.advanceTimersByTimeAsync(250)
  refresher.now()
  await vi.runAllTimersAsync()
  expect(starts).toEqual([0, 100, 250])
})

test('a cancelled request does not run, and a later one does', async () => {
  const { refresher, starts } = jobTaking(100)
  refresher.soon()
  refresher.soon()
  refresher.cancel()
  await vi.advanceTimersByTimeAsync(1000)
  refresher.soon()
  expect(starts).toEqual([0, 1000])
})
