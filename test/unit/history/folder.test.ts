import * as fc from 'fast-check'
import { readdirSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { safeName } from '../../../db/folder.ts'
import { exportHistory, historyFile, HistoryWriter, importHistory } from '../../../db/index.ts'
import { latestHistory, listHistories } from '../../../db/index.ts'
import { ChangeStream } from '../../support/change-stream.ts'
import { faultOf, fill, openReader, openWriter, scratch } from './support.ts'

const AWKWARD = [
  ...['prod', 'Prod', 'prod.', 'prod ', 'a/b', 'a:b', 'a\\b', '..', '../..', '', 'CON', 'nul.txt'],
  ...['é', 'e\u0301', '集群', '\ud800', '\ud801', 'x'.repeat(999), `y${'x'.repeat(999)}`],
  'arn:aws:eks:eu-west-1:111122223333:cluster/prod'
]

test('context names are safe and distinct as file names, whatever the case', async () => {
  const names = new Set([
    ...AWKWARD,
    ...(await fc.sample(fc.string({ unit: 'binary' }), { seed: 2, numRuns: 500 }))
  ])
  const files = [...names].map(safeName)
  for (const file of files) expect(file).toMatch(/^([a-z0-9][a-z0-9-]{0,39}-)?[0-9a-f]{16}$/)
  expect(new Set(files).size).toBe(names.size)
})

test('a re-created cluster gets a new file, and the old one still opens', () => {
  const dataDir = scratch()
  const context = AWKWARD.at(-1)!
  const record = (clusterId: string | undefined, pods: number) => {
    const writer = openWriter(historyFile(dataDir, context, clusterId), { context, clusterId })
    fill(writer, new ChangeStream({ pods }), 0)
    writer.close()
    return writer.file
  }
  expect(latestHistory(dataDir, context)).toBeUndefined()
  const old = record(undefined, 60)
  expect([record('first', 60), record(undefined, 60), record('first', 60)]).toEqual([old, old, old])
  const fresh = record('second', 30)

  expect(latestHistory(dataDir, context)).toBe(fresh)
  expect(listHistories(dataDir)).toMatchObject([
    { file: fresh, context, clusterId: 'second', role: 'current', range: { lastSequence: 31 } },
    { file: old, context, clusterId: 'first', role: 'former' }
  ])
  expect(openReader(old).pods({})).toHaveLength(60)
  expect(faultOf(() => HistoryWriter.open(old, { clusterId: 'second' })).message).toMatch(
    /another cluster/
  )
})

test('an unreadable file is listed with its problem, and strays are ignored', () => {
  const dataDir = scratch()
  const file = historyFile(dataDir, 'prod')
  openWriter(file).close()
  writeFileSync(file, 'damaged')
  writeFileSync(join(dataDir, 'history', '.DS_Store'), '')
  expect(listHistories(dataDir)).toMatchObject([
    { file, problem: expect.stringMatching(/damaged/) }
  ])
})

test('every file and folder is private to the user', () => {
  const dataDir = scratch()
  const writer = openWriter(historyFile(dataDir, 'prod'))
  fill(writer, new ChangeStream({ pods: 30 }), 0)
  exportHistory(writer.file, join(dataDir, 'part.berth'))
  importHistory(join(dataDir, 'part.berth'), dataDir)
  const paths = readdirSync(dataDir, { recursive: true, encoding: 'utf8' })
  expect(paths.filter((path) => path.includes('.berth'))).toHaveLength(6)
  expect(paths.filter((path) => statSync(join(dataDir, path)).mode & 0o077)).toEqual([])
})
