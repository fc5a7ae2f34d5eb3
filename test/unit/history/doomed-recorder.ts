// Records and prunes until it is killed, telling each commit. Change n puts pod n % 50, so what
// must be alive after any change is known without asking the file.
import { writeSync } from 'node:fs'
import { HistoryWriter } from '../../../db/writer.ts'

const START = Date.UTC(2026, 0, 5)

process.stdin.once('data', () => {
  writeSync(1, 'opening\n')
  const writer = HistoryWriter.open(process.argv[2]!)
  writer.startWatching(START + writer.sequence)
  for (;;) {
    for (let i = 0; i < 40; i++) {
      const n = writer.sequence + 1
      const name = `pod-${n % 50}`
      const object = { kind: 'Pod', uid: name, name, namespace: 'shop', labels: { n: `${n}` } }
      writer.record({ object, deleted: false, listed: false, observedAt: START + n, clusterAt: 0 })
    }
    const failure = writer.flush()
    if (failure) throw failure
    writeSync(1, `${writer.sequence}\n`)
    writer.prune({ maxAgeMs: 1500, maxBytes: Infinity }, START + writer.sequence)
  }
})
