import { expect, test } from 'vitest'
import { Recent } from '../../../engine/cluster/values/recent.ts'

function keptOf(recent) {
  const keys = Array.from({ length: 1000 }, (_, key) => key)
  for (const key of keys) recent.set(key, key)
  return keys.toReversed().findIndex((key) => recent.get(key) === undefined)
}

test.each([
  [undefined, 20],
  [200, 200],
  [2, 20]
])(
  'a cache of 20 that is allowed %s keeps at least half of %d, and hardly more than all',
  (allowed, limit) => {
    const recent = new Recent(20, () => 1)
    if (allowed) recent.allow(allowed)
    const kept = keptOf(recent)
    expect(kept).toBeGreaterThanOrEqual(limit / 2)
    expect(kept).toBeLessThanOrEqual(limit + 2)
  }
)
