// Answers that real schedulers gave, kept by `npm run conformance -- --save`.
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { compare } from '../../conformance/compare.ts'
import type { Answer, Recording } from '../../conformance/oracle.ts'
import { loadRecordings } from '../../conformance/recordings.ts'
import { tally } from '../../conformance/tally.ts'

const recordings = loadRecordings(join(import.meta.dirname, '../../fixtures/scheduler'))

function differencesIn(recording: Recording) {
  return compare(recording).flatMap(({ decision, differences }) =>
    differences.map((difference) => ({ pod: decision.pod, ...difference }))
  )
}

test.each(recordings)('Berth answers as $version did on cluster $seed', (recording) => {
  expect(differencesIn(recording)).toEqual([])
})

test('the answers exercise every filter and every score', () => {
  const facts = [...tally(recordings.flatMap(compare)).keys()]
  const count = (prefix: string) => facts.filter((fact) => fact.startsWith(prefix)).length
  expect(count('Rejected in a message')).toBeGreaterThanOrEqual(12)
  expect(count('Scored nodes apart')).toBe(7)
})

test.each<[string, (answer: Answer) => void]>([
  [
    'message',
    (answer) => 'message' in answer && (answer.message = answer.message.replace(': 1', ': 2'))
  ],
  ['victims', (answer) => 'victims' in answer && answer.victims.pop()],
  [
    'ImageLocality',
    (answer) => 'scores' in answer && Object.values(answer.scores).forEach((s) => s.ImageLocality++)
  ],
  ['node', (answer) => 'node' in answer && (answer.node = 'other')]
])('a wrong %s is noticed', (what, spoil) => {
  const spoilt = structuredClone(recordings.slice(0, 4))
  for (const { answer } of spoilt.flatMap(({ questions }) => questions)) spoil(answer)
  expect(spoilt.flatMap(differencesIn).map((each) => each.what.split(' ')[0])).toContain(what)
})
