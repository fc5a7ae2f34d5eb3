// Stands between Berth and a real API server, and can add lines of its own to the watches.
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { request } from 'node:https'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { kubeconfigOf, waitFor } from '../lab/index.ts'

export async function startRelay(cluster) {
  const watches = new Map()
  /** Every line of a watch that passed through, with its resource. */
  const seen = []
  const server = createServer((incoming, outgoing) => {
    const { pathname, searchParams } = new URL(incoming.url, cluster.url)
    const headers = { authorization: `Bearer ${cluster.token}` }
    const forwarded = request(cluster.url + incoming.url, { ca: cluster.ca, headers }, (answer) => {
      outgoing.writeHead(answer.statusCode, { 'content-type': 'application/json' }).flushHeaders()
      if (!searchParams.has('watch')) return void answer.pipe(outgoing)
      const resource = pathname.split('/').at(-1)
      watches.set(resource, outgoing)
      createInterface({ input: answer })
        .on('line', (line) => seen.push({ resource, line }) && outgoing.write(`${line}\n`))
        .on('error', () => outgoing.destroy())
        .on('close', () => outgoing.end())
    })
    forwarded.on('error', () => outgoing.destroy()).end()
    outgoing.on('close', () => forwarded.destroy())
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')

  const config = kubeconfigOf([cluster])
  config.clusters[0].cluster = { server: `http://127.0.0.1:${server.address().port}` }
  const kubeconfigPath = join(cluster.folder, 'relay-kubeconfig')
  writeFileSync(kubeconfigPath, JSON.stringify(config))
  return {
    kubeconfigPath,
    seen,
    async inject(resource, lines) {
      const watch =
        watches.get(resource) ??
        (await waitFor(`a watch of ${resource}`, () => watches.get(resource)))
      if (!watch.write(lines)) await once(watch, 'drain')
    },
    stop: () => server.close().closeAllConnections()
  }
}
