import * as fc from 'fast-check'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { Worker } from 'node:worker_threads'
import { expect, onTestFinished, test } from 'vitest'
import { HistoryReader, HistoryWriter } from '../../../db/index.ts'
import { faultOf, openReader, openWriter, scratch } from './support.ts'

function startRecorder(file: string) {
  const env = { ...process.env, NODE_COMPILE_CACHE: `${file}-cache` }
  const script = join(import.meta.dirname, 'doomed-recorder.ts')
  const child = spawn(process.execPath, [script, file], { env, stdio: ['pipe', 'pipe', 'inherit'] })
  onTestFinished(() => void child.kill('SIGKILL'))
  let output = ''
  child.stdout.on('data', (data) => (output += data))
  const closed = once(child, 'close')
  return {
    /** Until it has printed so many lines. */
    async run(lines: number) {
      child.stdin.write('go')
      while (output.split('\n').length <= lines && child.exitCode === null) {
        await Promise.race([once(child.stdout, 'data'), closed])
      }
    },
    /** Gives the last sequence that it reported committed. */
    async kill() {
      child.kill('SIGKILL')
      expect(await closed).toEqual([null, 'SIGKILL'])
      return Number(output.trim().split('\n').at(-1)) || 0
    }
  }
}

test('after kill -9 at 100 random moments, all that was committed is whole', async () => {
  const file = join(scratch(), 'test.berth')
  let next = startRecorder(file)
  let committed = 0
  const delays = await fc.sample(fc.noBias(fc.nat(40)), { seed: 6, numRuns: 100 })
  for (const [round, delay] of delays.entries()) {
    const recorder = next
    // One round in four is killed while it may still be opening the file.
    await recorder.run(round % 4 === 0 ? 1 : 2)
    await setTimeout(delay)
    committed = Math.max(committed, await recorder.kill())
    next = startRecorder(file)
    if (committed === 0 && !existsSync(file)) continue

    const reader = HistoryReader.open(file)
    const { firstSequence = 0, lastSequence = 0 } = reader.range() ?? {}
    expect(reader.sql.value('PRAGMA integrity_check')).toBe('ok')
    expect(lastSequence).toBeGreaterThanOrEqual(committed)
    for (const sequence of [firstSequence, lastSequence]) {
      const expected = Array.from({ length: 50 }, (_, i) => sequence - 49 + i).filter((n) => n > 0)
      expect(reader.objectsAt(sequence).map(({ labels }) => Number(labels.n))).toEqual(expected)
    }
    expect([...reader.changesBetween(firstSequence, Infinity)]).toHaveLength(
      lastSequence - firstSequence
    )
    reader.close()
  }
  const writer = openWriter(file)
  const { to, firstSequence } = writer.reader.range()!
  expect(firstSequence).toBeGreaterThan(0)
  expect(writer.setAside).toBeUndefined()
  expect(writer.reader.gaps(to, to).at(-1)).toEqual({ from: to, to: null, reason: 'crashed' })
}, 400_000)

test("another process's lock refuses a writer, lets readers in, and dies with it", async () => {
  const file = join(scratch(), 'test.berth')
  const recorder = startRecorder(file)
  await recorder.run(2)
  expect(faultOf(() => HistoryWriter.open(file)).fault).toBe('locked')
  expect(openReader(file).range()!.lastSequence).toBeGreaterThan(0)
  await recorder.kill()
  expect(openWriter(file).failure).toBeUndefined()
})

test("a worker thread's lock holds in and out of the process, and dies with it", async () => {
  const file = join(scratch(), 'test.berth')
  const writerModule = new URL('../../../db/writer.ts', import.meta.url).href
  const worker = new Worker(
    `const { parentPort, workerData } = require('node:worker_threads')
    import(workerData.writerModule).then(({ HistoryWriter }) => {
      globalThis.writer = HistoryWriter.open(workerData.file)
      writer.sample('left', 'uncommitted', 0, 0)
      parentPort.on('message', () => { throw new Error('crash') }).postMessage('open')
    })`,
    { eval: true, workerData: { file, writerModule } }
  )
  await once(worker, 'message')
  expect(faultOf(() => HistoryWriter.open(file)).fault).toBe('locked')

  // A refused attempt closes its descriptor, which must not release the holder's lock.
  const attempt = `import(process.argv[1]).then((db) => db.HistoryWriter.open(process.argv[2]))
    .catch((error) => console.log(error.fault))`
  const rival = spawn(process.execPath, ['-e', attempt, writerModule, file])
  expect((await rival.stdout.toArray()).join('')).toBe('locked\n')

  worker.postMessage('crash')
  await new Promise((resolve) => worker.on('error', () => undefined).on('exit', resolve))
  expect(openWriter(file).failure).toBeUndefined()
})
