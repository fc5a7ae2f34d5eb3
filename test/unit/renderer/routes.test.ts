import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { formatRoute, parseMoment, parseRoute } from '../../../renderer/state/routes.ts'

test('any cluster or pod name survives the address', async () => {
  const name = fc.string({ unit: 'grapheme', minLength: 1 })
  await fc.assert(
    fc.property(name, name, (cluster, pod) => {
      const { hash } = new URL(formatRoute('pod', { cluster, name: pod }), 'https://berth.invalid')
      expect(parseRoute(hash)).toEqual({ view: 'pod', params: { cluster, name: pod } })
    }),
    { seed: 5, examples: [['arn:aws:eks:eu-west-1:1:cluster/a b', '?&=#%+']] }
  )
})

test('empty values are left out, and zero is kept', () => {
  expect(formatRoute('queue', { filter: '', at: null, state: undefined })).toBe('#/queue')
  expect(formatRoute('queue', { at: 0 })).toBe('#/queue?at=0')
})

test.each(['', '#', '#/', '#/constructor', '#token=abc', '#/%'])(
  '%j leads to the overview',
  (hash) => {
    expect(parseRoute(hash).view).toBe('overview')
  }
)

test.each([
  ['1700000000000', 1_700_000_000_000],
  [undefined, null],
  ['', null],
  ['yesterday', null],
  ['1e300', null]
])('the moment %j is %j', (text, moment) => {
  expect(parseMoment(text)).toBe(moment)
})
