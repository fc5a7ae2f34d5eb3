import { spawn } from 'node:child_process'
import dns from 'node:dns'
import { once } from 'node:events'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import http from 'node:http'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest'
import { listOnce, loadKubeconfig, readSchedulerMetrics } from '../../electron/kube/index.ts'
import { Thread } from '../../electron/service/threads/thread.ts'
import { controlPlaneFolder } from '../../scripts/tools/control-plane.js'
import { createCredentials } from '../lab/credentials.ts'
import { endWithThisProcess, startCluster, waitFor, type Cluster } from '../lab/index.ts'
import { node, pod } from '../lab/manifests.ts'
import { reservePort } from '../lab/ports.ts'
import { plugin, sourceFor, writeInto, type Entries } from './connect/config.ts'
import { FaultProxy, listen, listOf } from './connect/proxy.ts'
import { TestRecording } from './connect/recording.ts'
import { connectProxy, socksProxy } from './connect/tunnels.ts'

/** A name in the lab's certificate, which only the tests' proxies can reach. */
const REMOTE = 'https://kubernetes.default.svc:6443'

let lab: Cluster

async function expectToRead(entries: Entries): Promise<void> {
  const { objects, info } = await listOnce({ source: sourceFor(lab, entries) })
  expect(objects.filter(({ kind }) => kind === 'Pod').map(({ name }) => name)).toEqual(['web'])
  expect(info).toMatchObject({ version: 'v1.34.3', blindspots: [] })
}

function failureOf(entries: Entries): Promise<string> {
  return listOnce({ source: sourceFor(lab, entries) }).then(
    () => 'It connected.',
    (error) => error.message
  )
}

beforeAll(async () => {
  lab = await startCluster({ version: '1.34', controllerManager: false, kubelet: false })
  await lab.api.createAll([node('worker'), pod('web', { cpu: 100 })])
  // No name is ever asked of a real resolver.
  const lookup = dns.lookup
  vi.spyOn(dns, 'lookup').mockImplementation((name, options, done) => {
    if (name === '127.0.0.1') return lookup(name, options, done)
    process.nextTick(done, Object.assign(new Error(name), { code: 'ENOTFOUND' }))
  })
})

afterAll(() => lab?.stop())

describe('credentials', () => {
  test('a client certificate, inline and in files beside the kubeconfig', async () => {
    const { certificate, key } = await lab.clientCertificate('ops', 'system:masters')
    await expectToRead({
      user: { 'client-certificate-data': btoa(certificate), 'client-key-data': btoa(key) }
    })
    writeInto(lab, 'ops.crt', certificate)
    writeInto(lab, 'ops.key', key)
    await expectToRead({
      cluster: { 'certificate-authority-data': null, 'certificate-authority': 'ca.crt' },
      user: { 'client-certificate': 'ops.crt', 'client-key': './ops.key' }
    })
  })

  test('a token file beside the kubeconfig', async () => {
    writeInto(lab, 'token', `${lab.token}\r\n`)
    await expectToRead({ user: { tokenFile: 'token' } })
  })

  test('impersonation, with groups', async () => {
    const user = { token: lab.token, as: 'guest' }
    await expectToRead({ user: { ...user, 'as-groups': ['guests', 'system:masters'] } })
    expect(await failureOf({ user })).toMatch(/403.*User "guest" cannot list.*deploy\/rbac.yaml/)
  })

  test("a legacy auth provider, through the client library's own", async () => {
    const config = { 'access-token': lab.token, expiry: '2999-01-01T00:00:00Z' }
    await expectToRead({ user: { 'auth-provider': { name: 'gcp', config } } })
  })

  test("a pod's service account", async () => {
    await lab.api.create({ kind: 'ServiceAccount', apiVersion: 'v1', metadata: { name: 'berth' } })
    await lab.kubectl(['apply', '-f', 'deploy/rbac.yaml'])
    await lab.kubectl([
      'create',
      'clusterrolebinding',
      'berth',
      '--clusterrole=berth-reader',
      '--serviceaccount=default:berth'
    ])
    const serviceAccountFolder = join(lab.folder, 'serviceaccount')
    const token = await lab.kubectl(['create', 'token', 'berth'])
    mkdirSync(serviceAccountFolder)
    for (const [name, text] of Object.entries({ token, 'ca.crt': lab.ca, namespace: 'default' })) {
      writeFileSync(join(serviceAccountFolder, name), text)
    }
    const env = { KUBERNETES_SERVICE_HOST: '127.0.0.1', KUBERNETES_SERVICE_PORT: String(lab.port) }
    const listing = await listOnce({ source: { env, serviceAccountFolder } })
    expect(listing).toMatchObject({ context: 'in-cluster', info: { blindspots: [] } })
  })
})

describe('exec plugins', () => {
  test('run once for all requests, are told of the cluster, and never to list contexts', async () => {
    const login = plugin(lab, { token: lab.token }, '[ "$1 $MODE" = "get-token quiet" ] || exit 9')
    const env = [{ name: 'MODE', value: 'quiet' }]
    const exec = {
      ...login.exec,
      command: login.name,
      args: ['get-token'],
      env,
      provideClusterInfo: true
    }
    const entries = { user: { exec }, env: { PATH: lab.folder } }
    loadKubeconfig(sourceFor(lab, entries))
    expect(login.runs()).toEqual([])
    await expectToRead(entries)
    expect(login.runs()).toEqual([
      {
        apiVersion: exec.apiVersion,
        kind: 'ExecCredential',
        spec: {
          interactive: false,
          cluster: { server: lab.url, 'certificate-authority-data': btoa(lab.ca) }
        }
      }
    ])
  })

  test('may give a client certificate', async () => {
    const { certificate, key } = await lab.clientCertificate('ops', 'system:masters')
    const login = plugin(lab, { clientCertificateData: certificate, clientKeyData: key })
    await expectToRead({ user: { exec: login.exec } })
  })

  test('run again once their token has expired', async () => {
    const login = plugin(lab, { token: lab.token, expirationTimestamp: new Date().toISOString() })
    const source = sourceFor(lab, { user: { exec: login.exec } })
    await using recording = new TestRecording(lab, source, { timing: { watchTerm: 1000 } })
    await waitFor('a second login', () => login.runs().length > 1)
    await recording.reaches('connected')
  })

  test('run one at a time across threads', async () => {
    const log = join(lab.folder, 'turns')
    const script = `echo in >> ${log}; /bin/sleep 0.7; echo out >> ${log}`
    const threads = [1, 2, 3].map(() => {
      const { exec } = plugin(lab, { token: lab.token }, script)
      const workerData = sourceFor(lab, { user: { exec } })
      return new Thread(join(import.meta.dirname, 'connect/list-in-thread.ts'), { workerData }, {})
    })
    const versions = await Promise.all(
      threads.map((thread) => thread.remote.version().finally(() => thread.terminate()))
    )
    expect(versions).toEqual(Array(3).fill('v1.34.3'))
    expect(readFileSync(log, 'utf8')).toBe('in\nout\n'.repeat(3))
  })

  test('wait for the user after a failed login, in every context that shares it', async () => {
    const script = '[ -e "$0.ok" ] || { echo "session expired" >&2; exit 1; }'
    const login = plugin(lab, { token: lab.token }, script)
    const source = sourceFor(lab, { user: { exec: login.exec } })
    const timing = { firstRetry: 5, longestRetry: 5 }
    await using first = new TestRecording(lab, source, { timing })
    await first.shows(/failed \(exit 1\): session expired/)
    await using second = new TestRecording(lab, source, { timing })
    await second.shows(/same login has just failed/)
    writeInto(lab, `${login.name}.ok`, '')
    first.watch.wake()
    const tried = second.watch.traffic.requests
    await expectToRead({})
    expect([login.runs().length, tried]).toEqual([1, 0])

    first.watch.retry()
    await first.reaches('connected')
    await second.reaches('connected')
    expect(login.runs()).toHaveLength(3)
  })

  test('are not run over and over for a token that the server refuses', async () => {
    const login = plugin(lab, { token: 'unknown' })
    const source = sourceFor(lab, { user: { exec: login.exec } })
    await using recording = new TestRecording(lab, source, { timing: { longestRetry: 5 } })
    await waitFor('more tries', () => recording.watch.traffic.requests > 8)
    expect(login.runs()).toHaveLength(2)
    login.answer({ token: lab.token })
    recording.watch.retry()
    await recording.reaches('connected')
  })

  test('show their prompt while they wait', async () => {
    const script = 'echo "Enter ABCD-1234" >&2; until [ -e "$0.ok" ]; do /bin/sleep 0.05; done'
    const login = plugin(lab, { token: lab.token }, script)
    await using recording = new TestRecording(lab, sourceFor(lab, { user: { exec: login.exec } }))
    await recording.shows(/Enter ABCD-1234/)
    writeInto(lab, `${login.name}.ok`, '')
    await recording.reaches('connected')
  })

  test("obey kuberc's policy", async () => {
    const login = plugin(lab, { token: lab.token })
    const rule =
      'apiVersion: kubectl.config.k8s.io/v1beta1\nkind: Preference\ncredentialPluginPolicy: DenyAll'
    const env = { KUBERC: writeInto(lab, 'kuberc', rule) }
    expect(await failureOf({ user: { exec: login.exec }, env })).toMatch(/kuberc does not let/)
    expect(login.runs()).toEqual([])
  })
})

describe('routes', () => {
  test('proxy-url, with a login', async () => {
    using proxy = await connectProxy(lab.port, 'me:p@ss')
    const via = (login: string) => ({
      cluster: { server: REMOTE, 'proxy-url': `http://${login}@127.0.0.1:${proxy.port}` }
    })
    await expectToRead(via('me:p%40ss'))
    expect(proxy.asked).toEqual([{ target: 'kubernetes.default.svc:6443', login: 'me:p@ss' }])
    const failure = await failureOf(via('me:wrong-password'))
    expect(failure).toMatch(/proxy 127.0.0.1:\d+ would not connect.*407/)
    expect(failure).not.toContain('wrong-password')
  })

  test('a SOCKS proxy, with a login', async () => {
    using proxy = await socksProxy(lab.port)
    await expectToRead({
      cluster: { server: REMOTE, 'proxy-url': `socks5://me:word@127.0.0.1:${proxy.port}` }
    })
    expect(proxy.asked).toEqual([{ target: 'kubernetes.default.svc:6443', login: 'me:word' }])
  })

  test('HTTPS_PROXY and NO_PROXY', async () => {
    using proxy = await connectProxy(lab.port)
    const env = { https_proxy: `127.0.0.1:${proxy.port}` }
    await expectToRead({ cluster: { server: REMOTE }, env })
    const direct = { cluster: { server: REMOTE }, env: { ...env, NO_PROXY: '.svc' } }
    expect(await failureOf(direct)).toMatch(/DNS has no address for kubernetes.default.svc/)
  })

  test('tls-server-name and insecure-skip-tls-verify', async () => {
    using proxy = await connectProxy(lab.port)
    const cluster = {
      server: 'https://elsewhere.test',
      'proxy-url': `http://127.0.0.1:${proxy.port}`
    }
    expect(await failureOf({ cluster })).toMatch(/is for another name.*tls-server-name/)
    await expectToRead({ cluster: { ...cluster, 'tls-server-name': 'localhost' } })
    await expectToRead({
      cluster: { ...cluster, 'insecure-skip-tls-verify': true, 'certificate-authority-data': '' }
    })
  })

  test('a path prefix, and a compressed answer', async () => {
    using proxy = await FaultProxy.start(lab, { prefix: '/k8s/clusters/c-1' })
    proxy.intercept(listOf('pods'), async ({ response }) => {
      const list = JSON.stringify(await lab.api.request('GET', '/api/v1/pods'))
      response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(list))
    })
    await expectToRead({ via: proxy, cluster: { server: `${proxy.url}/` } })
    const wrong = { via: proxy, cluster: { server: proxy.url.replace('c-1', 'c-2') } }
    expect(await failureOf(wrong)).toMatch(/no Kubernetes API at this address.*path/)
  })

  test('kubectl proxy', async () => {
    const args = [`--kubeconfig=${lab.kubeconfigPath}`, 'proxy', '--port=0']
    const kubectl = spawn(join(controlPlaneFolder('1.34'), 'kubectl'), args, { env: {} })
    endWithThisProcess(kubectl)
    try {
      const [address] = /127\S+/.exec(String(await once(kubectl.stdout, 'data')))!
      const source = sourceFor(lab, { via: { url: `http://${address}`, ca: '' }, user: {} })
      await using recording = await new TestRecording(lab, source).reaches('connected')
      await lab.api.create(node('late'))
      await expect.poll(() => recording.names('Node')).toEqual(['late', 'worker'])
    } finally {
      kubectl.kill()
    }
  })
})

describe('a failure names its cause and next step', () => {
  test('refused', async () => {
    const { port, release } = await reservePort()
    const failure = await failureOf({ cluster: { server: `https://127.0.0.1:${port}` } })
    release()
    expect(failure).toMatch(/was refused\. Check that it is running/)
  })

  test('an unknown authority', async () => {
    const { authority } = await createCredentials([])
    const via = { url: lab.url, ca: authority.certificate }
    expect(await failureOf({ via })).toMatch(/not signed by an authority.*new kubeconfig/)
  })

  test('a web page, with and without TLS expected', async () => {
    const server = http.createServer((_, response) => response.end('<html>Log in</html>'))
    const port = await listen(server)
    const at = (scheme: string) =>
      failureOf({ cluster: { server: `${scheme}://127.0.0.1:${port}` } })
    expect(await at('http')).toMatch(/not what a Kubernetes API server sends.*login page/)
    expect(await at('https')).toMatch(/no TLS at/)
    server.close()
  })

  const exec = { apiVersion: 'client.authentication.k8s.io/v1', command: 'no-such-plugin' }
  test.each([
    [
      '401',
      { token: 'unknown' },
      /refused the credentials of user "user" \(401\)\. They may have expired/
    ],
    ['403', {}, /403.*system:anonymous.*deploy\/rbac.yaml/],
    ['a missing plugin', { exec }, /"no-such-plugin" was not found.*Install it/],
    ['its install hint', { exec: { ...exec, installHint: 'brew it' } }, /not found.*brew it/],
    ['a missing file', { tokenFile: 'absent' }, /token file .*absent cannot be read \(ENOENT\)/],
    ['a broken token', { token: 'one\ntwo' }, /token holds a line break/],
    [
      'a damaged key',
      { 'client-certificate-data': 'AAAA', 'client-key-data': 'AAAA' },
      /certificate or key is damaged/
    ]
  ])('%s', async (_, user, expected) => {
    expect(await failureOf({ user })).toMatch(expected)
  })
})

test("the scheduler's own queue sizes", async () => {
  const sizes = { active: 0, backoff: 0, gated: 0, unschedulable: 1 }
  await expect.poll(() => readSchedulerMetrics(lab.schedulerUrl)).toEqual(sizes)
  await expect(readSchedulerMetrics(`${lab.url}/metrics`)).rejects.toThrow(/answered 403/)
})

test("pod usage and the server's clock, where the server tells them", async () => {
  using proxy = await FaultProxy.start(lab)
  const containers = [
    { usage: { cpu: '250500000n', memory: '1024Ki' } },
    { usage: { cpu: '1', memory: '1Mi' } }
  ]
  const timestamp = '2026-01-02T03:04:05Z'
  const metadata = { name: 'web', namespace: 'default' }
  const items = [{ metadata, timestamp, containers }, { metadata: { name: 'malformed' } }]
  proxy.intercept(
    ({ pathname }) => pathname === '/apis/metrics.k8s.io/v1beta1/pods',
    ({ response }) => response.end(JSON.stringify({ metadata: {}, items }))
  )
  proxy.intercept(
    () => true,
    ({ response, forward }) => {
      response.setHeader('date', new Date(Date.now() - 3_600_000).toUTCString())
      return forward()
    },
    Infinity
  )
  await using recording = await new TestRecording(lab, sourceFor(lab, { via: proxy })).reaches(
    'connected'
  )
  const usage = await waitFor('usage', () => recording.store.latestUsage)
  expect([...usage.byPod.values()]).toEqual([
    { ...metadata, at: Date.parse(timestamp), cpuMillis: 1250.5, memoryBytes: 2 ** 21 }
  ])
  const { clock } = recording.store
  expect((clock.now() + clock.offset - Date.now()) / 3_600_000).toBeCloseTo(-1, 2)
})
