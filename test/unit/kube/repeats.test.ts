// What is decoded once for many replicas must be what each would have given alone.
import * as fc from 'fast-check'
import { PbfReader, PbfWriter } from 'pbf'
import { expect, test } from 'vitest'
import { integer, many, message, one } from '../../../electron/kube/protobuf/decoders.ts'
import { replicated, text } from '../../../electron/kube/protobuf/decoders.ts'
import { repeating } from '../../../electron/kube/protobuf/repeats.ts'

const part = message({ name: one(1, text), size: one(3, integer) })
const shared = { label: one(2, text), parts: many(4, part), again: one(5, repeating(part)) }
const own = { id: one(1, text) }

function writePart({ name, unread, size }, writer) {
  writer.writeStringField(1, name)
  writer.writeStringField(2, unread)
  writer.writeVarintField(3, size)
}

function encoded({ id, label, unread, parts, again }) {
  const writer = new PbfWriter()
  writer.writeRawMessage(() => {
    writer.writeStringField(1, id)
    writer.writeStringField(2, label)
    writer.writeStringField(3, unread)
    for (const each of parts) writer.writeMessage(4, writePart, each)
    writer.writeMessage(5, writePart, again)
  }, undefined)
  return new PbfReader(writer.finish())
}

const first = { name: 'abcdefg', unread: 'xy', size: 1 }
const base = { id: 'a', label: 'abcdefg', unread: 'xy', parts: [first, first], again: first }

test('a message that differs from an earlier one in any kept byte is decoded anew', async () => {
  const word = fc
    .tuple(fc.nat(6), fc.constantFrom('z', '', 'zz'))
    .map(([at, put]) => first.name.slice(0, at) + put + first.name.slice(at + 1))
  const partChange = fc.oneof(
    word.map((name) => ({ ...first, name })),
    word.map((unread) => ({ ...first, unread })),
    fc.nat(200).map((size) => ({ ...first, size }))
  )
  const change = fc.oneof(
    ...['id', 'label', 'unread'].map((field) => word.map((value) => ({ [field]: value }))),
    partChange.map((again) => ({ again })),
    partChange.map((changed) => ({ parts: [first, changed] }))
  )
  const kept = ({ name, size }) => ({ name, size })
  await fc.assert(
    fc.property(fc.array(change, { maxLength: 20 }), (changes) => {
      const decode = replicated(message(shared), own)
      for (const each of [base, ...changes.map((changed) => ({ ...base, ...changed }))]) {
        const { id, label, parts, again } = each
        expect(decode(encoded(each))).toEqual({
          id,
          label,
          parts: parts.map(kept),
          again: kept(again)
        })
      }
    }),
    { seed: 1, numRuns: 300 }
  )
})

test('one that differs only in its own fields and in unread ones shares the rest', () => {
  const decode = replicated(message(shared), own)
  const other = { ...base, id: 'b', unread: 'zz', parts: [first, { ...first, unread: 'zz' }] }
  expect(decode(encoded(other)).parts).toBe(decode(encoded(base)).parts)
})
