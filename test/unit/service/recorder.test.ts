import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { DEFAULT_PREFERENCES } from '../../../electron/api/settings.ts'
import { Recorder } from '../../../electron/service/recorder.ts'
import { scratchFolder } from '../../lab/index.ts'
import { node } from '../../support/builders.ts'
import { marked, running } from '../disruptions/feed.ts'

test('an eviction seen while the history cannot be opened is stored once it can', () => {
  const dataDir = join(scratchFolder().path, 'data')
  writeFileSync(dataDir, 'a file where the folder belongs')
  const recorder = new Recorder(dataDir, 'prod', { retention: DEFAULT_PREFERENCES.retention })
  const web = running('web')
  recorder.server({ version: 'v1.34.3', identity: 'cluster' })
  recorder.list({ kind: 'Node' }, [node('n1')])
  recorder.list({ kind: 'Pod' }, [web])
  recorder.synced()
  recorder.change(marked(web, 'EvictionByEvictionAPI', 5), true)
  expect(recorder.live.journal.failure).toBeDefined()

  rmSync(dataDir)
  recorder.tick(Date.now())
  expect(recorder.live.journal.writer.reader.disruptions()).toMatchObject([
    { pod: 'default/web', cause: 'eviction-api' }
  ])
  recorder.close()
})
