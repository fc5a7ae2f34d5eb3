// What Berth costs the API server of a quiet cluster: `npm run bench:idle -- [minutes] [version]`.
import { setTimeout as sleep } from 'node:timers/promises'
import { ClusterWatch, type WatchSink } from '../../electron/kube/index.ts'
import { startCluster, waitFor } from '../lab/index.ts'

const [minutes = '60', version = '1.34'] = process.argv.slice(2)
const bare = { scheduler: false, controllerManager: false, kubelet: false }
await using lab = await startCluster({ version, ...bare })

const told: string[] = []
const sink = new Proxy({} as WatchSink, { get: (_, name) => () => told.push(String(name)) })
const source = { path: lab.kubeconfigPath, env: {} }
const watch = new ClusterWatch({ source, context: lab.context }, sink)
const running = watch.run()
await waitFor('the first sync', () => told.includes('synced'))
await sleep(2000)
const start = { ...watch.traffic }
console.log(`first sync: ${start.requests} requests, ${start.bytes} bytes`)

for (let minute = 1; minute <= Number(minutes); minute++) {
  await sleep(60_000)
  const { requests, bytes } = watch.traffic
  const gaps = told.filter((name) => name === 'gapOpened').length
  console.log(
    `minute ${minute}: ${requests - start.requests} requests, ${bytes - start.bytes} bytes, ${gaps} gaps`
  )
}
watch.stop()
await running
