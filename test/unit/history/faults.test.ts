import Database from 'better-sqlite3'
import { execFileSync } from 'node:child_process'
import {
  chmodSync,
  copyFileSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync
} from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { historyFile, HistoryReader, HistoryWriter } from '../../../db/index.ts'
import { ChangeStream, disruptionOf, START } from '../../support/change-stream.ts'
import { aliveAfter, faultOf, fill, openReader, openWriter, scratch } from './support.ts'

function closedHistory() {
  const writer = openWriter()
  const changes = fill(writer, new ChangeStream({ pods: 60 }), 1000)
  writer.close()
  return { file: writer.file, changes }
}

// These limits make SQLite fail as it does on such a disk, and end with their connection.
test.each([
  ['full', 'max_page_count = 1', /the disk is full/],
  ['read-only', 'query_only = ON', /may not be written/]
])('on a %s disk recording stops, says why, and resumes with a gap', (fault, limit, message) => {
  const writer = openWriter()
  const stream = new ChangeStream({ pods: 60 })
  writer.startWatching(START)
  const before = fill(writer, stream, 160)
  const stoppedAt = stream.now
  writer.reader.sql.database.pragma(limit)

  const lost = [...stream.churn().take(3000)]
  const records = stream.pods.slice(0, 2).map((pod, i) => disruptionOf(pod, START - i))
  writer.putDisruption(records[0]!)
  for (const change of lost) writer.record(change)
  writer.putDisruption(records[1]!)
  writer.setInfo({ version: 'v1.34.0', blindspots: [] }, stream.now)
  expect(writer.flush(stream.now)).toMatchObject({ fault, message: expect.stringMatching(message) })
  const reader = openReader(writer.file)
  expect(reader.objectsAt(reader.range()!.lastSequence)).toEqual(aliveAfter(before))

  const live = aliveAfter([...before, ...lost])
  expect(writer.resume(live, stream.now)).toBe(true)
  const byUid = (objects) => new Map(objects.map((object) => [object.uid, object]))
  expect(byUid(reader.objectsAt(writer.sequence))).toEqual(byUid(live))
  expect(reader.versionsOf(stream.pods[59]!.uid)).toHaveLength(1)
  expect(reader.gaps(0, stream.now)).toEqual([
    { from: stoppedAt, to: stream.now, reason: 'not-recording' }
  ])
  expect(reader.disruptions()).toEqual(records)
  expect(reader.infoAt(stream.now).version).toBe('v1.34.0')
})

test('a folder that may not be written is named, and its history can still be read', () => {
  const { file, changes } = closedHistory()
  // Root may write anywhere, so the child gives that up once SQLite is loaded.
  const script = `const { HistoryReader, HistoryWriter } = await import(process.argv[1])
    HistoryWriter.open(':memory:')
    if (process.getuid() === 0) process.setuid(65534)
    try { HistoryWriter.open(process.argv[2]) } catch (error) { console.log(error.fault) }
    console.log(HistoryReader.open(process.argv[2]).range().lastSequence)`
  const db = new URL('../../../db/index.ts', import.meta.url).href
  chmodSync(file, 0o444)
  chmodSync(dirname(file), 0o555)
  try {
    const args = ['--input-type=module', '-e', script, db, file]
    expect(execFileSync(process.execPath, args).toString()).toBe(`read-only\n${changes.length}\n`)
  } finally {
    chmodSync(dirname(file), 0o700)
  }
})

test('a data folder that cannot be made is named', () => {
  const obstacle = join(scratch(), 'file')
  writeFileSync(obstacle, '')
  const failure = faultOf(() => HistoryWriter.open(historyFile(obstacle, 'prod')))
  expect(failure).toMatchObject({ fault: 'io', message: expect.stringContaining(obstacle) })
})

test('a burst with no flush is committed as it goes', () => {
  const writer = openWriter()
  const stream = new ChangeStream({ pods: 30 })
  const reader = openReader(writer.file)
  writer.startWatching(START)
  for (const change of stream.firstList()) writer.record(change)
  for (const change of stream.churn().take(500_000)) {
    writer.record(change)
    if (reader.range()) break
  }
  expect(reader.range()!.lastSequence).toBeGreaterThan(0)
})

test.each([
  ['text', () => Buffer.from('not a database, but somebody may want it')],
  ['cut short', (bytes) => bytes.subarray(0, bytes.length / 2)],
  ['overwritten after its first page', (bytes) => bytes.fill(0xaa, 4096)],
  ["another program's", () => new Database(':memory:').exec('CREATE TABLE a (b)').serialize()]
])('a file that is %s is set aside whole, never over an earlier one', (_name, damage) => {
  const { file } = closedHistory()
  const damaged = damage(readFileSync(file))
  for (const number of [1, 2]) {
    writeFileSync(file, damaged)
    expect(faultOf(() => HistoryReader.open(file).range()).fault).toBe('corrupt')
    const writer = openWriter(file)
    expect(writer.setAside).toBe(`${file}.corrupt-${number}`)
    expect(readFileSync(writer.setAside!).equals(damaged)).toBe(true)
    expect(fill(writer, new ChangeStream({ pods: 30 }), 0)).toHaveLength(writer.sequence)
    writer.close()
  }
})

test('damage that shows only while recording is set aside on resuming', () => {
  const { file, changes } = closedHistory()
  const database = new Database(file)
  const page = database.prepare("SELECT rootpage FROM sqlite_schema WHERE name = 'samples'").get()
  database.close()
  writeFileSync(
    file,
    readFileSync(file).fill(0xaa, (page.rootpage - 1) * 4096, page.rootpage * 4096)
  )

  const writer = openWriter(file)
  writer.sample('queue', '', START, 1)
  expect(writer.flush()?.fault).toBe('corrupt')
  expect(writer.resume(aliveAfter(changes), START)).toBe(true)
  expect(statSync(writer.setAside!).size).toBeGreaterThan(0)
  expect(openReader(file).objectsAt(writer.sequence)).toEqual(aliveAfter(changes))
})

test('a file of a newer release is refused untouched, with its WAL', () => {
  const { file: original } = closedHistory()
  const newer = new Database(original)
  newer.pragma('user_version = 999')
  const file = join(scratch(), 'newer.berth')
  for (const ending of ['', '-wal']) copyFileSync(original + ending, file + ending)
  newer.close()
  const contents = () => ['', '-wal'].map((ending) => readFileSync(file + ending, 'base64'))
  const before = contents()
  for (const open of [HistoryWriter.open, HistoryReader.open, HistoryWriter.open]) {
    expect(faultOf(() => open(file))).toMatchObject({ fault: 'newer', message: /format 999/ })
  }
  expect(contents()).toEqual(before)
})

test('reading a history that does not exist creates nothing', () => {
  const folder = scratch()
  expect(faultOf(() => HistoryReader.open(join(folder, 'a.berth'))).code).toBe('not-found')
  expect(readdirSync(folder)).toEqual([])
})
