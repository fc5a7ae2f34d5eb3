import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { DictionaryReader, DictionaryWriter } from '../../../db/log/dictionary.ts'
import { openWriter } from './support.ts'

test('reading ahead gives each entry its own text, and passes no missing one off as another', async () => {
  const { sql } = openWriter().reader
  const writer = new DictionaryWriter(sql)
  const texts = new Map(Array.from({ length: 700 }, (_, i) => [writer.use(`"${i}"`), `"${i}"`]))
  const dropped = [...texts.keys()].filter((id) => id % 97 === 0)
  for (const id of dropped) writer.release(id)
  writer.settle()
  const runs = fc.array(fc.tuple(fc.constantFrom(...texts.keys()), fc.nat(600)), { maxLength: 5 })
  await fc.assert(
    fc.property(runs, (wanted) => {
      const { jsonOf } = new DictionaryReader(sql)
      for (const [first, more] of wanted) {
        for (let id = first; id <= first + more && texts.has(id); id++) {
          if (dropped.includes(id)) expect(() => jsonOf(id)).toThrow(`entry ${id} is missing`)
          else expect(jsonOf(id)).toBe(texts.get(id))
        }
      }
    }),
    { seed: 1, numRuns: 30 }
  )
})
