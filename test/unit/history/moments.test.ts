import * as fc from 'fast-check'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { exportHistory, HistoryReader, HistoryWriter, importHistory } from '../../../db/index.ts'
import type { ClusterObject } from '../../../engine/cluster/kinds/index.ts'
import { Snapshot } from '../../../engine/cluster/snapshot/snapshot.ts'
import { ChangeStream, START } from '../../support/change-stream.ts'
import { aliveAfter, change, DAY, fill, openReader, openWriter } from './support.ts'
import { pruneFully, scratch } from './support.ts'

const KINDS = ['Pod', 'Node', 'Event'] as const
const byUid = (objects: ClusterObject[]) => objects.toSorted((a, b) => (a.uid < b.uid ? -1 : 1))
const contents = (snapshot: Snapshot) => byUid(KINDS.flatMap((kind) => snapshot.all(kind)))

/** Two uids share each name, and ended ones come back, so that every collision happens. */
function objectOf(kind: string, id: number, variant: number): ClusterObject {
  const meta = { kind, uid: `${kind}-${id}`, name: `name-${id >> 1}`, namespace: 'shop' }
  const labels = { variant: `v${variant}` }
  if (kind === 'Node') return { ...meta, namespace: '', labels, taints: [], allocatable: {} }
  if (kind === 'Pod') {
    const spec = { containers: [], priority: variant }
    return { ...meta, labels, spec, conditions: [], nodeName: `name-${variant}` }
  }
  const regarding = { kind: 'Pod', namespace: 'shop', name: meta.name, uid: `Pod-${id}` }
  return { ...meta, name: `event-${id}`, labels, regarding, message: `try ${variant}` }
}

const step = fc.oneof(
  {
    weight: 12,
    arbitrary: fc.record({
      object: fc
        .tuple(fc.constantFrom(...KINDS), fc.nat(5), fc.nat(3))
        .map((parts) => objectOf(...parts)),
      deleted: fc.nat(3).map((n) => n === 0),
      waitMs: fc.constantFrom(0, 1, 1000)
    })
  },
  { weight: 1, arbitrary: fc.record({ keepMs: fc.nat(6000) }) },
  { weight: 1, arbitrary: fc.record({ visit: fc.nat() }) },
  { weight: 1, arbitrary: fc.constant({ reopen: true }) }
)

type Moments = Map<number, ClusterObject[]>

function expectMoments(reader: HistoryReader, moments: Moments, first: number, last = Infinity) {
  const kept = [...moments].filter(([time]) => time >= first && time <= last)
  // Out and back, so that the cursor moves both ways.
  for (const [time, live] of [...kept, ...kept.toReversed()]) {
    const sequence = reader.sequenceAt(time)
    expect(byUid(reader.objectsAt(sequence))).toEqual(live)
    expect(contents(reader.snapshotAt(sequence))).toEqual(live)
  }
}

test('every moment equals the state that was live then, through pruning, reopening and export', async () => {
  const folder = scratch()
  const file = join(folder, 'run', 'test.berth')
  const steps = fc.array(step, { minLength: 10, maxLength: 90, size: 'max' })
  await fc.assert(
    fc.property(steps, fc.nat(), fc.nat(), (steps, pickFrom, pickTo) => {
      let writer = HistoryWriter.open(file)
      const reader = HistoryReader.open(file)
      const live = new Snapshot({ blindspots: [] })
      const moments: Moments = new Map([[START, []]])
      let [now, oldest] = [START, START]
      const pick = (n: number) => {
        const times = [...moments.keys()].filter((time) => time >= oldest)
        return times[n % times.length]!
      }
      try {
        writer.startWatching(now)
        for (const step of steps) {
          if (step.object) {
            writer.record(change(step.object, (now += step.waitMs), step.deleted))
            live[step.deleted ? 'remove' : 'put'](step.object)
            moments.set(now, contents(live))
          } else if (step.reopen) {
            writer.close(now)
            writer = HistoryWriter.open(file)
          } else if ('keepMs' in step) {
            pruneFully(writer, { maxAgeMs: step.keepMs }, now)
            oldest = Math.max(oldest, now - step.keepMs)
          } else {
            writer.flush()
            expectMoments(reader, moments, pick(step.visit), pick(step.visit))
          }
        }
        expect(writer.flush()).toBeUndefined()
        expect(reader.range()).toMatchObject({ from: oldest, to: now })
        expectMoments(reader, moments, oldest)

        const [from, to] = [pick(pickFrom), pick(pickTo)].sort((a, b) => a - b)
        exportHistory(file, join(folder, 'part.berth'), { from, to })
        const part = HistoryReader.open(importHistory(join(folder, 'part.berth'), folder))
        expectMoments(part, moments, from!, to)
        part.close()

        // Once all has ended and been pruned, nothing may be left behind.
        for (const object of contents(live)) writer.record(change(object, now, true))
        pruneFully(writer, { maxAgeMs: 0 }, now)
        for (const table of ['versions', 'objects', 'dictionary']) {
          expect(reader.sql.rows(`SELECT * FROM ${table}`)).toEqual([])
        }
      } finally {
        reader.close()
        writer.close()
        rmSync(join(folder, 'run'), { recursive: true })
      }
    }),
    { seed: 11, numRuns: 60 }
  )
})

test('moments on either side of checkpoints are whole, after each step of pruning too', () => {
  const writer = openWriter()
  const stream = new ChangeStream({ pods: 90 })
  const changes = fill(writer, stream, 9000)
  const reader = openReader(writer.file)
  expect(reader.sql.column('SELECT sequence FROM checkpoints')).toEqual([2000, 4000, 6000, 8000])
  const limits = { maxAgeMs: stream.now - changes[6500]!.observedAt, maxBytes: Infinity }
  do {
    const { firstSequence } = reader.range()!
    const sequences = [firstSequence, 1999, 2000, 2001, 8001, 7999, changes.length, 6501]
    for (const sequence of sequences.filter((each) => each >= firstSequence)) {
      const live = aliveAfter(changes.slice(0, sequence))
      expect(reader.objectsAt(sequence)).toEqual(live)
      expect(contents(reader.snapshotAt(sequence))).toEqual(byUid(live))
    }
  } while (writer.prune(limits, stream.now))
  expect(reader.range()!.firstSequence).toBe(6501)
  expect(() => reader.objectsAt(6500)).toThrow(/older than the oldest/)
  expect(() => reader.snapshotAt(6500)).toThrow(/older than the oldest/)
})

test('the rough size is what was alive at the last checkpoint, and 0 before the first', () => {
  const writer = openWriter()
  const reader = openReader(writer.file)
  expect(reader.roughSize()).toBe(0)
  const changes = fill(writer, new ChangeStream({ pods: 90 }), 5000)
  expect(reader.roughSize()).toBe(aliveAfter(changes.slice(0, 4000)).length)
})

test('a nearby moment moves the same snapshot, and leaves alone what did not change', () => {
  const writer = openWriter(':memory:')
  const stream = new ChangeStream({ pods: 60 })
  fill(writer, stream, 500)
  const snapshot = writer.reader.snapshotAt(400)
  const steady = snapshot.byUid('Pod', stream.pods[59]!.uid)
  expect(writer.reader.snapshotAt(300)).toBe(snapshot)
  expect(snapshot.byUid('Pod', steady!.uid)).toBe(steady)
  expect(writer.reader.cursor().moveTo(300)).not.toBe(snapshot)
})

test('an upgrade does not rewrite the moments before it', () => {
  const writer = openWriter(':memory:')
  writer.setInfo({ version: 'v1.33.0', blindspots: [] }, START)
  const sequence = writer.record(change(objectOf('Pod', 0, 0), START + 1))
  writer.setInfo({ version: 'v1.34.0', blindspots: [] }, START + DAY)
  expect(writer.reader.snapshotAt(sequence).info.version).toBe('v1.33.0')
  expect(writer.reader.snapshotAt(sequence, START + DAY).info.version).toBe('v1.34.0')
})

test('a clock that is set back does not freeze or reorder history', () => {
  const writer = openWriter(':memory:')
  const times = [START, START + 2000, START + 1990, START + DAY, START + 5000, START + 6000]
  for (const [i, time] of times.entries()) writer.record(change(objectOf('Pod', 0, i), time))
  expect(writer.reader.timeOf(3)).toBe(START + 2000)
  const asked = [-1, 0, 1999, 2000, 4999, 5000, 6000, DAY]
  expect(asked.map((ms) => writer.reader.sequenceAt(START + ms))).toEqual([0, 1, 1, 3, 3, 5, 6, 6])
})
