import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { quickHash } from '../../../engine/cluster/values/hash.ts'
import { intern, internJson, jsonOf } from '../../../engine/cluster/values/intern.ts'

const pushOutTexts = (round) => {
  for (let i = 0; i < 40_000; i++) intern({ round, i })
}

test('equal values stay one object, and keep their text, however many others come between', () => {
  const spec = () => ({ containers: [{ name: 'app', image: 'one' }] })
  const first = intern(spec())
  pushOutTexts(1)
  expect(jsonOf(first)).toBe(JSON.stringify(spec()))
  expect(intern(spec())).toBe(first)
})

test('values with one hash stay apart', () => {
  const texts = ['{"name":"Aa"}', '{"name":"BB"}']
  expect(quickHash(texts[0])).toBe(quickHash(texts[1]))
  const values = texts.map(internJson)
  pushOutTexts(2)
  for (const [i, text] of texts.entries()) expect(internJson(text)).toBe(values[i])
  expect(values).toEqual([{ name: 'Aa' }, { name: 'BB' }])
})

test.each(['5', 'null', 'true'])('%s is refused, and not taken for an empty object', (json) => {
  expect(() => internJson(json)).toThrow('Only an object or an array')
})

test('specs that differ in an image share the rest', () => {
  const [a, b] = ['job-a', 'job-b'].map((image) =>
    intern({ containers: [{ image, resources: { cpu: '1' } }], tolerations: [{ key: 'k' }] })
  )
  expect(b.tolerations).toBe(a.tolerations)
  expect(b.containers[0].resources).toBe(a.containers[0].resources)
  expect([a, b].map(({ containers }) => containers[0].image)).toEqual(['job-a', 'job-b'])
})

test('sharing parts changes no value, nor the order of its keys', async () => {
  const key = fc.constantFrom('a', 'b', '0', '__proto__', 'length')
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(0, '', null),
      fc.array(tie('value'), { maxLength: 2 }),
      fc.array(fc.tuple(key, tie('value')), { maxLength: 3 }).map(Object.fromEntries)
    )
  }))
  await fc.assert(
    fc.property(fc.array(value, { minLength: 5 }), (values) => {
      const texts = values.map((part) => JSON.stringify({ part }))
      expect(texts.map(internJson).map((each) => JSON.stringify(each))).toEqual(texts)
    }),
    { seed: 18, numRuns: 500 }
  )
})
