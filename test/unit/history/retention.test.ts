import { statSync } from 'node:fs'
import { randomBytes } from 'node:crypto'
import { expect, test } from 'vitest'
import { ChangeStream, disruptionOf, START } from '../../support/change-stream.ts'
import { aliveAfter, DAY, fill, openReader, openWriter, pruneFully } from './support.ts'

test('the size limit counts the WAL, gives disk back and keeps the newest moments', () => {
  const writer = openWriter()
  const stream = new ChangeStream({ pods: 150 })
  const changes = fill(writer, stream, 20_000)
  const reader = openReader(writer.file)
  const maxBytes = 1_000_000
  expect(writer.bytes()).toBeGreaterThan(1.5 * maxBytes)

  let horizon = 0
  while (writer.prune({ maxAgeMs: Infinity, maxBytes }, stream.now)) {
    const { firstSequence } = reader.range()!
    expect(firstSequence - horizon).toBeLessThanOrEqual(1000)
    horizon = firstSequence
  }
  expect(writer.bytes()).toBeLessThanOrEqual(maxBytes)
  expect(changes.length - horizon).toBeGreaterThan(4000)
  expect(reader.sequenceAt(reader.range()!.from)).toBe(horizon)
  expect(reader.objectsAt(horizon)).toEqual(aliveAfter(changes.slice(0, horizon)))
})

test('the size limit holds while recording goes on between prunings', () => {
  const writer = openWriter()
  const stream = new ChangeStream({ pods: 150 })
  const maxBytes = 1_500_000
  pruneFully(writer, { maxBytes }, START)
  fill(writer, stream, 0)
  const churn = stream.churn()
  for (let round = 1; round <= 400; round++) {
    for (let i = 0; i < 48; i++) writer.record(churn.next().value)
    writer.flush()
    expect(writer.bytes()).toBeLessThanOrEqual(maxBytes)
    if (round % 10 === 0) pruneFully(writer, { maxBytes }, stream.now)
  }
  expect(writer.reader.range()!.firstSequence).toBeGreaterThan(0)
})

test('a limit below the live state keeps that state', () => {
  const writer = openWriter()
  const stream = new ChangeStream({ pods: 60 })
  const changes = fill(writer, stream, 200)
  pruneFully(writer, { maxBytes: 1 }, stream.now)
  expect(writer.reader.objectsAt(writer.sequence)).toEqual(aliveAfter(changes))
})

test('pruning adds nothing to a WAL that a read has made grow, and catches up afterwards', () => {
  const writer = openWriter()
  const stream = new ChangeStream({ pods: 150 })
  const maxBytes = 1_000_000
  pruneFully(writer, { maxBytes }, START)
  fill(writer, stream, 0)
  const reader = openReader(writer.file)
  reader.sql.consistently(() => {
    reader.range()
    fill(writer, stream, 12_000)
    const bytes = writer.bytes()
    expect(bytes).toBeGreaterThan(maxBytes)
    pruneFully(writer, { maxBytes }, stream.now)
    expect(writer.bytes()).toBe(bytes)
  })
  writer.record(stream.churn().next().value)
  writer.flush()
  expect(statSync(`${writer.file}-wal`).size).toBe(0)
  pruneFully(writer, { maxBytes }, stream.now)
  expect(writer.bytes()).toBeLessThanOrEqual(maxBytes)
})

test('a read that has not made the WAL large does not hold up pruning, and still sees its own moment', () => {
  const writer = openWriter()
  const stream = new ChangeStream({ pods: 60 })
  const changes = fill(writer, stream, 3000)
  const reader = openReader(writer.file)
  reader.sql.consistently(() => {
    reader.range()
    pruneFully(writer, { maxAgeMs: 0 }, stream.now)
    expect(reader.objectsAt(500)).toEqual(aliveAfter(changes.slice(0, 500)))
  })
  expect(reader.range()!.firstSequence).toBe(changes.length)
})

test('state is kept 30 days; disruptions, their samples and gaps a year', () => {
  const writer = openWriter()
  const stream = new ChangeStream({ pods: 30 })
  writer.setInfo({ version: 'v1.33.0', blindspots: [] }, START)
  fill(writer, stream, 100)
  writer.setInfo({ version: 'v1.34.0', blindspots: [] }, START + DAY)
  writer.putDisruption(disruptionOf(stream.pods[0]!, START))
  writer.putGap({ from: START, to: START + 1, reason: 'asleep' })
  for (const series of ['queue', 'pod-usage', 'node-state']) writer.sample(series, '', START, 1)
  const { reader } = writer
  const keptAfter = (days: number) => {
    const now = START + days * DAY
    writer.startWatching(now)
    pruneFully(writer, { maxAgeMs: 30 * DAY }, now)
    const samples = (series: string) => reader.samples(series, '', 0, now).length
    return {
      from: (reader.range()!.from - START) / DAY,
      state: samples('queue'),
      evidence: [
        ...[samples('pod-usage'), samples('node-state')],
        ...[reader.countDisruptions(), reader.gaps(0, now).length]
      ]
    }
  }
  expect(keptAfter(29)).toEqual({ from: 0, state: 1, evidence: [1, 1, 1, 1] })
  expect(keptAfter(365)).toEqual({ from: 335, state: 0, evidence: [1, 1, 1, 1] })
  expect(keptAfter(367)).toEqual({ from: 337, state: 0, evidence: [0, 0, 0, 0] })
  expect(reader.snapshotAt(writer.sequence).info.version).toBe('v1.34.0')
})

test('under the size limit disruptions outlast state, up to half of the room', () => {
  const writer = openWriter()
  const stream = new ChangeStream({ pods: 600 })
  fill(writer, stream, 15_000)
  for (const [i, pod] of stream.pods.entries()) {
    const record = disruptionOf(pod, START + i, { summary: randomBytes(700).toString('hex') })
    writer.putDisruption(record)
    writer.putDisruption(record)
  }
  pruneFully(writer, { maxBytes: 2_600_000 }, START + 600)
  expect(writer.reader.range()!.firstSequence).toBeGreaterThan(0)
  expect(writer.reader.countDisruptions()).toBe(600)

  pruneFully(writer, { maxBytes: 1_200_000 }, START + 600)
  expect(writer.bytes()).toBeLessThanOrEqual(1_200_000)
  expect(writer.reader.countDisruptions({ to: START + 100 })).toBe(0)
  expect(writer.reader.countDisruptions({ from: START + 550 })).toBe(50)
})
