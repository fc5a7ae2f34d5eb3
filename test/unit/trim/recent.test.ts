import { expect, test } from 'vitest'
import { Recent } from '../../../engine/cluster/values/recent.ts'

function keptOf(recent) {
  const keys = Array.from({ length: 1000 }, (_, key) => key)
  for (const key of keys) recent.set(key, key)
  return keys.toReversed().findIndex((key) => recent.get(key) === undefined)
}

test.each([4, 20, 200])(
  'a cache whose limit becomes %d keeps from half to about all of that',
  (limit) => {
    const recent = new Recent(20, () => 1)
    recent.setLimit(limit)
    const kept = keptOf(recent)
    expect(kept).toBeGreaterThanOrEqual(limit / 2)
    expect(kept).toBeLessThanOrEqual(limit + 2)
  }
)
