import { describe, expect, test } from 'vitest'
import { hashOf } from '../../../db/codec/identity.ts'
import { disruptionOf, START } from '../../support/change-stream.ts'
import { change, DAY, openReader, openWriter } from './support.ts'

const at = (seconds: number) => START + seconds * 1000
const owner = (kind: string, name: string) => ({ kind, name, uid: `uid-${name}` })
const pod = (uid: string, name: string, rest = {}) => ({
  ...{ kind: 'Pod', uid, name, namespace: 'shop', labels: {}, spec: { containers: [] } },
  ...rest
})
const event = (uid: string, regarding: object, rest = {}) => ({
  ...{ kind: 'Event', uid, name: `${uid}.18a2b3c4d5e6f708`, namespace: 'shop', count: 1 },
  regarding: { kind: 'Pod', namespace: 'shop', ...regarding },
  ...rest
})
const uids = (changes: { object: { uid: string } }[]) => changes.map(({ object }) => object.uid)

function recorded(...changes: [seconds: number, object: object, deleted?: boolean][]) {
  const writer = openWriter(':memory:')
  for (const [seconds, object, deleted] of changes)
    writer.record(change(object, at(seconds), deleted))
  return writer.reader
}

describe('pods', () => {
  const db = { owner: owner('StatefulSet', 'db') }
  const history = () =>
    recorded(
      [0, { ...pod('rs', 'web-5d'), kind: 'ReplicaSet', owner: owner('Deployment', 'web') }],
      [1, pod('old', 'db-0', db)],
      [2, pod('old', 'db-0', { ...db, nodeName: 'a' })],
      [3, pod('web', 'web-5d-x', { owner: owner('ReplicaSet', 'web-5d'), nodeName: 'b' })],
      [5, pod('old', 'db-0', { ...db, nodeName: 'a' }), true],
      [6, pod('new', 'db-0', { ...db, nodeName: 'b' })],
      [7, pod('other', 'db-0', { ...db, namespace: 'lab' })]
    )

  test.each([
    [{}, ['other', 'new', 'web', 'old']],
    [{ limit: 2 }, ['other', 'new']],
    [{ namespace: 'shop', name: 'db-0' }, ['new', 'old']],
    [{ name: 'db-0' }, ['other', 'new', 'old']],
    [{ namespace: 'lab' }, ['other']],
    [{ text: 'OP/WEB' }, ['web']],
    [{ text: '%' }, []],
    [{ text: "' OR 1=1 --" }, []],
    [{ node: 'a' }, ['old']],
    [{ node: 'a', to: at(1) }, []],
    [{ workload: { namespace: 'shop', name: 'db' } }, ['new', 'old']],
    [{ workload: { namespace: 'shop', name: 'web', kind: 'Deployment' } }, ['web']],
    [{ workload: { namespace: 'shop', name: 'web', kind: 'StatefulSet' } }, []],
    [{ from: at(4), to: at(4) }, ['web', 'old']],
    [{ from: at(5), to: at(6) }, ['new', 'web', 'old']],
    [{ from: at(6) }, ['other', 'new', 'web']],
    [{ to: at(-1) }, []]
  ])('%j', (filter, expected) => {
    expect(uids(history().pods(filter))).toEqual(expected)
  })

  test('come as they were at the end of the period', () => {
    const reader = history()
    expect(reader.pods({ node: 'a' })).toMatchObject([{ deleted: true, firstSequence: 2 }])
    expect(reader.pods({ node: 'a', to: at(4) })).toMatchObject([{ deleted: false, sequence: 3 }])
  })

  test('have lives of their own under a reused name', () => {
    const reader = history()
    const sequences = (changes) => changes.map(({ sequence }) => sequence)
    expect(sequences(reader.versionsOf('old'))).toEqual([2, 3, 5])
    expect(sequences(reader.versionsOf('old', { from: at(2), to: at(4) }))).toEqual([3])
    expect([1, 2, 4, 9].map((n) => reader.versionAt('old', n)?.sequence)).toEqual([
      undefined,
      2,
      3,
      5
    ])
    expect([2, 5].map((n) => reader.versionBefore(n)?.sequence)).toEqual([undefined, 3])
    expect(uids([...reader.changesBetween(0, 9, ['ReplicaSet'])])).toEqual(['rs'])
  })

  test('on nodes whose keys collide are told apart', () => {
    expect(hashOf('plumless')).toBe(hashOf('buckeroo'))
    const reader = recorded(
      [1, pod('p', 'p', { nodeName: 'plumless' })],
      [2, pod('b', 'b', { nodeName: 'buckeroo' })]
    )
    expect(uids(reader.pods({ node: 'plumless', limit: 1 }))).toEqual(['p'])
  })

  test('end once when another takes their name first', () => {
    const reader = recorded(
      [1, pod('a', 'db-0')],
      [2, pod('b', 'db-0')],
      [3, pod('a', 'db-0'), true]
    )
    expect(reader.versionsOf('a')).toMatchObject([
      { deleted: false },
      { deleted: true, listed: true }
    ])
  })
})

test('events are found by subject and by related object, early, repeated or expired', () => {
  const failed = event('failed', { name: 'db-0', uid: 'old' })
  const reader = recorded(
    [1, failed],
    [2, pod('old', 'db-0')],
    [3, event('preempted', { name: 'db-0', uid: 'old' }, { related: { uid: 'vip' } })],
    [4, { ...failed, count: 2 }],
    [5, event('later', { name: 'db-0', uid: 'new' })],
    [6, event('pressure', { kind: 'Node', namespace: '', name: 'a', uid: 'a' })],
    [9, { ...failed, count: 2 }, true]
  )
  const old = pod('old', 'db-0')
  expect(reader.eventsAbout(old).map(({ object }) => [object.uid, object.count])).toEqual([
    ['preempted', 1],
    ['failed', 2]
  ])
  expect(uids(reader.eventsAbout(old, { everyVersion: true }))).toEqual([
    'failed',
    'preempted',
    'failed'
  ])
  expect(reader.eventsAbout(old, { to: at(2) })).toMatchObject([{ object: failed }])
  expect(uids(reader.eventsAbout({ ...old, uid: undefined }, { from: at(4) }))).toEqual([
    'failed',
    'later'
  ])
  expect(uids(reader.eventsAbout({ kind: 'Node', namespace: '', name: 'a', uid: 'u' }))).toEqual([
    'pressure'
  ])
  expect(uids(reader.eventsRelatedTo('vip'))).toEqual(['preempted'])
  expect(uids(reader.pods({}))).toEqual(['old'])
})

test.each([
  [{}, ['b', 'a']],
  [{ limit: 1, offset: 1 }, ['a']],
  [{ from: at(2) }, ['b']],
  [{ to: at(1) }, ['a']],
  [{ causes: ['preemption', 'taint'] }, ['a']],
  [{ namespace: 'shop', name: 'web-1' }, ['b']],
  [{ namespace: 'lab' }, []],
  [{ uid: 'a' }, ['a']],
  [{ node: 'n2' }, ['b']],
  [{ workload: 'web' }, ['b']],
  [{ by: 'ops/vip' }, ['a']],
  [{ text: 'VIP' }, ['a']]
])('disruptions %j', (filter, expected) => {
  const writer = openWriter(':memory:')
  const victim = pod('a', 'db-0', { nodeName: 'n1' })
  const records = {
    a: disruptionOf(victim, at(1), { cause: 'preemption', by: 'ops/vip' }),
    b: disruptionOf(pod('b', 'web-1', { nodeName: 'n2', owner: owner('Job', 'web') }), at(2))
  }
  writer.putDisruption(disruptionOf(victim, at(3)))
  writer.putDisruption(disruptionOf(pod('retracted', 'x'), at(2)))
  for (const record of Object.values(records)) writer.putDisruption(record)
  writer.removeDisruption('retracted')
  expect(writer.reader.disruptions(filter)).toEqual(expected.map((id) => records[id]))
  expect(writer.reader.disruptionMarks(filter).map(({ id }) => id)).toEqual(expected)
  expect(writer.reader.countDisruptions(filter)).toBe(filter.limit ? 2 : expected.length)
})

test('samples are found by series, key and time', () => {
  const writer = openWriter(':memory:')
  writer.sample('use', 'a', at(1), 'replaced')
  for (const [n, key] of ['a', 'b', 'a'].entries()) writer.sample('use', key, at(n + 1), { n })
  writer.sample('other', 'a', at(2), 9)
  const values = (key, from) => writer.reader.samples('use', key, from, at(3)).map((s) => s.value)
  expect(values('a', at(0))).toEqual([{ n: 0 }, { n: 2 }])
  expect(values(undefined, at(2))).toEqual([{ n: 1 }, { n: 2 }])
  expect(writer.reader.lastSample('use', 'a', at(2))?.value).toEqual({ n: 0 })
  expect(writer.reader.lastSample('use', 'b', at(1))).toBeUndefined()
})

test('the range begins when the first lists are whole, even if a first attempt was cut short', () => {
  const first = openWriter()
  first.record(change(pod('a', 'a'), at(1)))
  first.close(at(2))
  const writer = openWriter(first.file)
  writer.record(change(pod('b', 'b'), at(3)))
  expect(writer.reader.range()).toBeUndefined()
  writer.startWatching(at(4))
  writer.stopWatching(at(5), 'disconnected')
  writer.startWatching(at(6))
  expect(writer.reader.range()).toMatchObject({ from: at(4), to: at(6) })
  expect(writer.reader.objectsAt(writer.reader.sequenceAt(at(4)))).toHaveLength(2)
})

describe('gaps', () => {
  test('cover disconnections, sleeps and the time Berth was closed', () => {
    const first = openWriter()
    first.startWatching(at(0))
    first.stopWatching(at(10), 'disconnected')
    first.stopWatching(at(11), 'expired')
    first.startWatching(at(20))
    first.putGap({ from: at(30), to: at(40), reason: 'asleep' })
    first.close(at(50))
    const reader = openReader(first.file)
    expect(reader.gaps(at(45), at(99))).toEqual([{ from: at(50), to: null, reason: 'closed' }])

    const second = openWriter(first.file)
    second.startWatching(at(60))
    second.flush(at(70))
    expect(reader.range()).toMatchObject({ from: at(0), to: at(70) })
    expect(reader.gaps(at(15), at(70))).toEqual([
      { from: at(10), to: at(20), reason: 'disconnected' },
      { from: at(30), to: at(40), reason: 'asleep' },
      { from: at(50), to: at(60), reason: 'closed' }
    ])
  })

  test('include the silence of a recorder that has not said goodbye', () => {
    const writer = openWriter()
    const from = Date.now() - DAY
    writer.startWatching(from)
    writer.flush()
    const reader = openReader(writer.file)
    expect(reader.gaps(0, Infinity)).toEqual([{ from, to: null, reason: 'crashed' }])
    writer.flush(Date.now())
    expect(reader.gaps(0, Infinity)).toEqual([])
  })
})
