import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { DEFAULT_PREFERENCES } from '../../../electron/api/settings.ts'
import { Recorder } from '../../../electron/service/recorder.ts'
import { scratchFolder } from '../../lab/index.ts'
import { node } from '../../support/builders.ts'
import { event, marked, running } from '../disruptions/feed.ts'

const web = running('web')
const evicted = marked(web, 'EvictionByEvictionAPI', 5)

function syncedRecorder(dataDir: string, pods, events = []) {
  const recorder = new Recorder(dataDir, 'prod', { retention: DEFAULT_PREFERENCES.retention })
  onTestFinished(() => recorder.close())
  recorder.server({ version: 'v1.34.3', identity: 'cluster' })
  recorder.list({ kind: 'Node' }, [node('n1')])
  recorder.list({ kind: 'Pod' }, pods)
  recorder.list({ kind: 'Event' }, events)
  recorder.synced()
  return recorder
}

const storedBy = (recorder: Recorder) => recorder.live.journal.writer.reader.disruptions()

test('an eviction seen while the history cannot be opened is stored once it can', () => {
  const dataDir = join(scratchFolder().path, 'data')
  writeFileSync(dataDir, 'a file where the folder belongs')
  const recorder = syncedRecorder(dataDir, [web])
  recorder.change(evicted, true)
  expect(recorder.live.journal.failure).toBeDefined()

  rmSync(dataDir)
  recorder.tick(Date.now())
  expect(storedBy(recorder)).toMatchObject([{ pod: 'default/web', cause: 'eviction-api' }])
})

test.each([
  ['with', web],
  ['without', { ...web, uid: undefined }]
])("a second writer's guess from an Event %s a uid leaves the first one's record", (_, named) => {
  const dataDir = scratchFolder().path
  const message = 'Marking for deletion Pod default/web'
  const told = { ...event(named, 'TaintManagerEviction', message, 0), lastAt: Date.now() }
  const first = syncedRecorder(dataDir, [web])
  first.change(told, false)
  first.change(marked(web, 'DeletionByTaintManager', 5), true)
  const watched = storedBy(first)
  expect(watched).toMatchObject([{ cause: 'taint', ending: { watched: true } }])

  const second = syncedRecorder(dataDir, [], [told])
  expect(second.live.journal.failure).toBeDefined()
  first.close()
  second.tick(Date.now())
  expect(storedBy(second)).toMatchObject([{ id: watched[0].id, ending: watched[0].ending }])
})
