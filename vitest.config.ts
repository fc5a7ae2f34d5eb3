import { defineConfig } from 'vitest/config'

// Tests of real parts share the machine with whole control planes, so their limits are wide.
const realParts = {
  testTimeout: 240_000,
  hookTimeout: 240_000,
  expect: { poll: { timeout: 60_000, interval: 100 } }
}

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      { test: { name: 'unit', include: ['test/unit/**/*.test.ts'], testTimeout: 120_000 } },
      { test: { name: 'cluster', include: ['test/cluster/**/*.test.ts'], ...realParts } },
      { test: { name: 'e2e', include: ['test/e2e/**/*.test.ts'], ...realParts } }
    ]
  }
})
