import { constants } from 'node:http2'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { listOnce, type WatchOptions } from '../../electron/kube/index.ts'
import { startCluster, waitFor, type Cluster } from '../lab/index.ts'
import { node, pod } from '../lab/manifests.ts'
import { plugin, sourceFor, writeInto, type Entries } from './connect/config.ts'
import { FaultProxy, isHandshake, listOf, watchOf, type Exchange } from './connect/proxy.ts'
import { TestRecording } from './connect/recording.ts'

const BARE = { scheduler: false, controllerManager: false, kubelet: false }
const ACCENTED = 'Größe überschritten: 容量不足 🚢'
/** An overloaded machine must not make a resume late. */
const PATIENT = { resumeWithin: 120_000 }

let lab: Cluster
let serial = 0

function event(message: string) {
  const involvedObject = { kind: 'Pod', namespace: 'default', name: 'steady' }
  const metadata = { name: `event-${serial++}` }
  return { kind: 'Event', metadata, involvedObject, reason: 'FailedScheduling', message }
}

/** Something appears, something changes and something goes. */
async function churn(): Promise<void> {
  const round = serial++
  const [doomed] = await lab.api.list('Pod', { labelSelector: 'doomed' })
  await lab.api.createAll([pod(`pod-${round}`, { labels: { doomed: 'yes' } }), event(ACCENTED)])
  await lab.api.patch('Pod', 'steady', { metadata: { labels: { round: String(round) } } })
  if (doomed) await lab.api.delete('Pod', doomed.metadata.name)
}

/** Makes etcd forget all but the present, so that the real server answers 410 to the past. */
async function compact(): Promise<void> {
  await churn()
  const { metadata } = await lab.api.create(event('the present'))
  const body = JSON.stringify({ revision: metadata.resourceVersion, physical: true })
  const answer = await fetch(`${lab.etcdUrl}/v3/kv/compaction`, { method: 'POST', body })
  expect(answer.status).toBe(200)
}

async function linesOf({ upstream }: Exchange): Promise<AsyncIterable<string>> {
  return createInterface(await upstream()).on('error', () => {})
}

async function recordThrough(
  proxy: FaultProxy,
  timing: WatchOptions['timing'] = {},
  entries: Entries = {}
): Promise<TestRecording> {
  const recording = new TestRecording(lab, sourceFor(lab, { via: proxy, ...entries }), { timing })
  await recording.expectCurrent()
  await waitFor(
    'the watches',
    () => proxy.requests((url) => url.searchParams.has('watch')).length >= 23
  )
  return recording
}

beforeAll(async () => {
  lab = await startCluster({ version: '1.34', ...BARE })
  await lab.api.createAll([node('worker'), pod('steady'), ...['a', 'b', 'c', 'd', 'e'].map(event)])
  await churn()
})

afterAll(() => lab?.stop())

describe.each([
  ['HTTP/2', false],
  ['HTTP/1.1', true]
])('over %s', (_, http1) => {
  /** What a proxy's read timeout does to the newest watch of a resource. */
  function reset(proxy: FaultProxy, plural: string): void {
    const { response } = proxy.requests(watchOf(plural)).at(-1)!
    if (http1) response.socket.destroy()
    else response.stream.close(constants.NGHTTP2_INTERNAL_ERROR)
  }

  test('a reset watch resumes alone, again and again, with no gap and no list', async () => {
    using proxy = await FaultProxy.start(lab, { http1 })
    await using recording = await recordThrough(proxy, PATIENT)
    for (const round of [1, 2, 3]) {
      // The changes are made while no watch of pods is open.
      const churned = Promise.withResolvers()
      proxy.intercept(watchOf('pods'), ({ forward }) => churned.promise.then(forward))
      reset(proxy, 'pods')
      await waitFor('a new watch', () => proxy.requests(watchOf('pods')).length > round)
      await churn().then(churned.resolve)
      await recording.expectCurrent()
    }
    expect(proxy.requests(listOf('pods'))).toHaveLength(1)
    expect(proxy.requests(watchOf('nodes'))).toHaveLength(1)
    expect([recording.store.gapsSeen, recording.causes]).toEqual([0, []])
  })

  test('a cut connection that is back at once leaves no gap', async () => {
    using proxy = await FaultProxy.start(lab, { http1 })
    await using recording = await recordThrough(proxy, PATIENT)
    proxy.cut()
    await churn()
    await recording.expectCurrent()
    expect(proxy.requests(listOf('pods'))).toHaveLength(1)
    expect(recording.store.gapsSeen).toBe(0)
  })

  test('a watch that is slow to resume is a gap from the cut', async () => {
    using proxy = await FaultProxy.start(lab, { http1 })
    await using recording = await recordThrough(proxy, { resumeWithin: 1000 })
    proxy.intercept(watchOf('pods'), ({ forward }) => recording.shows(/was cut/).then(forward))
    reset(proxy, 'pods')
    await churn()
    const gap = await recording.expectRecovered('disconnected')
    expect(gap.to! - gap.from).toBeGreaterThanOrEqual(1000)
    expect(proxy.requests(watchOf('nodes'))).toHaveLength(1)
  })

  test('an outage is a gap from the cut, and needs no new list of pods', async () => {
    using proxy = await FaultProxy.start(lab, { http1 })
    await using recording = await recordThrough(proxy, PATIENT)
    let askedAt = 0
    proxy.intercept(isHandshake, async ({ refuse }) => {
      askedAt = Date.now()
      await churn()
      refuse(503)
    })
    proxy.cut()
    const gap = await recording.expectRecovered('disconnected')
    expect(gap.from).toBeLessThanOrEqual(askedAt)
    expect(proxy.requests(listOf('pods'))).toHaveLength(1)
  })

  test('a silent connection is given up, and its gap starts where the silence did', async () => {
    using proxy = await FaultProxy.start(lab, { http1 })
    await using recording = await recordThrough(proxy, { pingInterval: 400, probeInterval: 400 })
    // A probe may open a new connection, which must meet the same silence.
    const noticed = () => recording.causes.length > 0
    proxy.intercept(
      () => !noticed(),
      () => {},
      Infinity
    )
    proxy.silence()
    const silentAt = Date.now()
    await churn()
    const gap = await recording.expectRecovered('disconnected')
    await recording.shows(/went silent/)
    expect(gap.from).toBeLessThan(silentAt + 1200)
  })

  test.each([
    ['a line', (bytes: Buffer) => bytes.indexOf('Größe') - 20],
    ['a UTF-8 character', (bytes: Buffer) => bytes.indexOf('🚢') + 2]
  ])('a cut in the middle of %s loses nothing', async (_, cutAt) => {
    using proxy = await FaultProxy.start(lab, { http1 })
    proxy.intercept(watchOf('events'), async (exchange) => {
      const { response } = exchange
      for await (const line of await linesOf(exchange)) {
        const bytes = Buffer.from(line)
        return response.end(bytes.subarray(0, cutAt(bytes)))
      }
    })
    await using recording = await recordThrough(proxy, PATIENT)
    const { metadata } = await lab.api.create(event(ACCENTED))
    await recording.expectCurrent()
    expect(proxy.requests(watchOf('events'))).toHaveLength(2)
    expect(recording.snapshot.byUid('Event', metadata.uid)?.message).toBe(ACCENTED)
  })

  test('a list that is cut short is not taken for whole', async () => {
    using proxy = await FaultProxy.start(lab, { http1 })
    proxy.intercept(listOf('events'), async ({ upstream, response }) => {
      const text = Buffer.concat(await (await upstream()).toArray()).toString()
      response.end(text.slice(0, text.lastIndexOf(',{"metadata"')))
    })
    await using recording = await recordThrough(proxy)
    expect(proxy.requests(listOf('events')).length).toBeGreaterThan(1)
    expect(recording.causes[0]).toMatch(/not what a Kubernetes API server sends/)
  })
})

test('characters split between chunks, and malformed objects, do not disturb a watch', async () => {
  using proxy = await FaultProxy.start(lab)
  const junk = [
    'not json',
    'null',
    '[]',
    '{"type":"ADDED"}',
    '{"type":"ADDED","object":7}',
    '{"type":"MODIFIED","object":{"metadata":{"name":{},"resourceVersion":[]}}}',
    '{"type":"DELETED","object":{"metadata":null,"spec":"x"}}',
    '{"type":"SOMETHING_NEW","object":{"metadata":{"name":"x","resourceVersion":"1"}}}'
  ]
  proxy.intercept(watchOf('events'), async (exchange) => {
    const { response } = exchange
    for await (const line of await linesOf(exchange)) {
      const bytes = Buffer.from(`${junk.join('\n')}\n${line}\n`)
      const middle = bytes.indexOf('🚢') + 2
      await new Promise((written) => response.write(bytes.subarray(0, middle), written))
      response.write(bytes.subarray(middle))
    }
  })
  await using recording = await recordThrough(proxy)
  await churn()
  await recording.expectCurrent()
  expect(proxy.requests(watchOf('events'))).toHaveLength(1)
  expect(recording.gaps()).toEqual([])
})

/** Holds the first watch of a resource until the first sync is over, and then acts on it. */
function afterSync(
  proxy: FaultProxy,
  plural: string,
  act: (exchange: Exchange) => unknown
): TestRecording {
  const recording = new TestRecording(lab, sourceFor(lab, { via: proxy }))
  proxy.intercept(watchOf(plural), (exchange) =>
    recording.reaches('connected').then(() => act(exchange))
  )
  return recording
}

test('a reset watch that cannot resume is an expired gap, and its kind alone is listed', async () => {
  using proxy = await FaultProxy.start(lab)
  await using recording = await recordThrough(proxy, PATIENT)
  proxy.intercept(watchOf('pods'), ({ refuse }) => churn().then(() => refuse(410)))
  proxy.requests(watchOf('pods'))[0].response.stream.close(constants.NGHTTP2_INTERNAL_ERROR)
  await recording.expectRecovered('expired')
  expect(['pods', 'nodes'].map((kind) => proxy.requests(listOf(kind)).length)).toEqual([2, 1])
})

test('a quiet watch of events that expires between resets leaves no gap', async () => {
  using proxy = await FaultProxy.start(lab)
  await using recording = await recordThrough(proxy, PATIENT)
  // Once it has delivered it is open, and its age is then a matter of time alone.
  await lab.api.create(event('Still here'))
  await recording.expectCurrent()
  await sleep(1500)
  proxy.intercept(watchOf('events'), ({ forward }) => compact().then(forward))
  proxy.requests(watchOf('events'))[0].response.stream.close(constants.NGHTTP2_INTERNAL_ERROR)
  await waitFor('a new list', () => proxy.requests(listOf('events')).length > 1)
  await recording.expectCurrent()
  expect(recording.store.gapsSeen).toBe(0)
})

test('a reset watch does not resume in another cluster', async () => {
  using proxy = await FaultProxy.start(lab)
  await using recording = await recordThrough(proxy, PATIENT)
  const { live } = recording.store
  proxy.intercept(
    (url) => listOf('namespaces')(url) && url.searchParams.has('fieldSelector'),
    ({ response }) => response.end(JSON.stringify({ items: [{ metadata: { uid: 'another' } }] })),
    Infinity
  )
  proxy.requests(watchOf('nodes'))[0].response.stream.close(constants.NGHTTP2_INTERNAL_ERROR)
  await waitFor('a new list', () => proxy.requests(listOf('pods')).length > 1)
  await recording.expectCurrent()
  expect(recording.store.live === live).toBe(false)
})

test('a watch that is reset as soon as it opens is a gap, and is asked for ever less often', async () => {
  using proxy = await FaultProxy.start(lab)
  await using recording = await recordThrough(proxy, PATIENT)
  const reset = ({ response }: Exchange) => response.stream.close(constants.NGHTTP2_INTERNAL_ERROR)
  proxy.intercept(watchOf('pods'), reset, 12)
  reset(proxy.requests(watchOf('pods'))[0])
  await recording.expectRecovered('disconnected')
  const [last, beforeLast] = proxy.requests(watchOf('pods')).reverse()
  expect(last.at - beforeLast.at).toBeGreaterThanOrEqual(198)
  expect(proxy.requests(watchOf('nodes'))).toHaveLength(1)
})

test.each([
  ['ends with nothing sent', ({ response }: Exchange) => response.end()],
  ['resets', ({ response }: Exchange) => response.stream.close(constants.NGHTTP2_INTERNAL_ERROR)]
])('a watch that the server %s three times, as in a burst, leaves no gap', async (_, drop) => {
  using proxy = await FaultProxy.start(lab)
  await using recording = await recordThrough(proxy, PATIENT)
  proxy.intercept(watchOf('pods'), drop, 3)
  proxy.requests(watchOf('pods'))[0].response.stream.close(constants.NGHTTP2_INTERNAL_ERROR)
  await churn()
  await waitFor('a watch that is let through', () => proxy.requests(watchOf('pods')).length > 4)
  await recording.expectCurrent()
  expect(recording.store.gapsSeen).toBe(0)
  expect(proxy.requests(listOf('pods'))).toHaveLength(1)
})

test('a list that is reset is asked for again, alone', async () => {
  using proxy = await FaultProxy.start(lab)
  proxy.intercept(listOf('pods'), async ({ upstream, response }) => {
    await upstream()
    response.write('{"items":[', () => response.stream.close(constants.NGHTTP2_INTERNAL_ERROR))
  })
  await using recording = await recordThrough(proxy)
  expect(['pods', 'nodes'].map((kind) => proxy.requests(listOf(kind)).length)).toEqual([2, 1])
  expect(recording.store.gapsSeen).toBe(0)
})

test('a 410 on a watch leads to a new list', async () => {
  using proxy = await FaultProxy.start(lab)
  await using recording = afterSync(proxy, 'events', ({ forward }) => compact().then(forward))
  await recording.expectRecovered('expired')
  expect(proxy.requests(listOf('events'))).toHaveLength(2)
})

test('a 410 on a page starts the list again, and at last asks for it whole', async () => {
  using proxy = await FaultProxy.start(lab)
  await using recording = await recordThrough(proxy, { pageSizes: [2, 100] })
  const laterPage = (url: URL) => listOf('events')(url) && url.searchParams.has('continue')
  proxy.intercept(laterPage, ({ forward }) => compact().then(forward), Infinity)
  proxy.intercept(watchOf('events'), ({ refuse }) => refuse(410))
  proxy.outage()
  await recording.expectRecovered('disconnected')
  const asked = proxy
    .requests(listOf('events'))
    .slice(-5)
    .map(({ url }) => url)
  expect(asked.map(laterPage)).toEqual([false, true, false, true, false])
  // The later pages of so short a list have far fewer than 100 items.
  const short = expect.stringMatching(/^\d\d?$/)
  expect(asked.map((url) => url.searchParams.get('limit'))).toEqual(['2', short, '2', short, null])
})

test('a single list that begins again holds no pod that has gone meanwhile', async () => {
  await lab.api.createAll([pod('a-gone'), pod('a-kept')])
  using proxy = await FaultProxy.start(lab)
  const laterPage = (url: URL) => listOf('pods')(url) && url.searchParams.has('continue')
  proxy.intercept(laterPage, ({ refuse }) =>
    lab.api.delete('Pod', 'a-gone').then(() => refuse(410))
  )
  const source = sourceFor(lab, { via: proxy })
  const { objects } = await listOnce({ source, timing: { pageSizes: [1, 100] } })
  const names = objects.filter(({ kind }) => kind === 'Pod').map(({ name }) => name)
  expect(names).toEqual((await lab.api.list('Pod')).map(({ metadata }) => metadata.name))
  expect(names).not.toContain('a-gone')
})

test('a 429 is waited out for as long as Retry-After asks', async () => {
  using proxy = await FaultProxy.start(lab)
  await using recording = afterSync(proxy, 'pods', async ({ refuse }) => {
    await churn()
    refuse(429, { 'retry-after': '1' })
  })
  const gap = await recording.expectRecovered('disconnected')
  await recording.shows(/answered 429/)
  const again = proxy.requests(watchOf('pods'))[1]
  expect(performance.timeOrigin + again.at - gap.from).toBeGreaterThan(950)
})

test('an outage is retried by one request at a time, ever less often', async () => {
  using proxy = await FaultProxy.start(lab)
  await using recording = await recordThrough(proxy, { firstRetry: 100, longestRetry: 60_000 })
  const before = proxy.seen.length
  proxy.intercept(
    (url) => url.pathname === '/version',
    ({ refuse }) => refuse(503),
    5
  )
  proxy.cut()
  await churn()
  await recording.expectRecovered('disconnected')
  const first = proxy.seen.findIndex(({ url }, at) => at >= before && url.pathname === '/version')
  const tries = proxy.seen.slice(first + 1, first + 6)
  expect(tries.map(({ url }) => url.pathname)).toEqual(Array(5).fill('/version'))
  for (const [index, least] of [100, 200, 400, 800].entries()) {
    expect(tries[index + 1].at - tries[index].at).toBeGreaterThanOrEqual(least - 2)
  }
})

test('a server that is behind the watches, as after a restore, is listed again', async () => {
  using proxy = await FaultProxy.start(lab)
  await using recording = await recordThrough(proxy)
  proxy.intercept(listOf('namespaces'), async ({ url, response }) => {
    const list = await lab.api.request('GET', url.pathname + url.search)
    response.end(JSON.stringify({ ...list, metadata: { resourceVersion: '2' } }))
  })
  proxy.cut()
  await recording.expectRecovered('disconnected')
  expect(proxy.requests(listOf('pods'))).toHaveLength(2)
})

test('a kind that keeps failing becomes a blindspot while the rest go on', async () => {
  using proxy = await FaultProxy.start(lab)
  let broken = true
  proxy.intercept(listOf('nodes'), (it) => (broken ? it.refuse(500) : it.forward()), Infinity)
  await using recording = new TestRecording(lab, sourceFor(lab, { via: proxy }), {
    timing: { firstRetry: 20 }
  })
  await recording.reaches('connected')
  expect(recording.snapshot.info.blindspots).toEqual([
    { kind: 'Node', reason: 'Berth cannot list nodes. The server answered 500.', stale: true }
  ])
  broken = false
  await recording.expectCurrent()
  expect(recording.snapshot.info.blindspots).toEqual([])
})

test('a watch that runs its term is renewed with no gap and no list', async () => {
  using proxy = await FaultProxy.start(lab)
  await using recording = await recordThrough(proxy, { watchTerm: 1500 })
  await waitFor('a renewal', () => proxy.requests(watchOf('pods')).length > 1)
  await waitFor('a renewal', () => proxy.requests(watchOf('events')).length > 1)
  await churn()
  await recording.expectCurrent()
  expect(proxy.requests(listOf('pods'))).toHaveLength(1)
  expect(recording.gaps()).toEqual([])
})

describe('an expired token', () => {
  // The real server answers 401 to a token that it does not know, which the proxy makes of `old`.
  function expiring(proxy: FaultProxy) {
    const old = { token: 'soon-to-expire', valid: true }
    const translate = ({ request, forward }: Exchange) => {
      if (old.valid && request.headers.authorization === `Bearer ${old.token}`) {
        request.headers.authorization = `Bearer ${lab.token}`
      }
      return forward()
    }
    proxy.intercept(() => true, translate, Infinity)
    return old
  }

  test('from a plugin is replaced by one more run', async () => {
    using proxy = await FaultProxy.start(lab)
    const old = expiring(proxy)
    const login = plugin(lab, { token: old.token })
    await using recording = await recordThrough(proxy, {}, { user: { exec: login.exec } })
    login.answer({ token: lab.token })
    old.valid = false
    proxy.cut()
    await churn()
    await recording.expectCurrent()
    expect(login.runs()).toHaveLength(2)
  })

  test.each(['tokenFile', 'token'])(
    'in %s is named, and replaced when the file is',
    async (key) => {
      using proxy = await FaultProxy.start(lab)
      const old = expiring(proxy)
      const entries = (token: string) => ({
        via: proxy,
        path: `${lab.folder}/expiring-${key}`,
        user: { [key]: key === 'token' ? token : writeInto(lab, 'rotated', `${token}\n`) }
      })
      await using recording = await recordThrough(proxy, {}, entries(old.token))
      old.valid = false
      proxy.cut()
      await recording.shows(/refused the credentials of user "user" \(401\)/)
      await churn()
      sourceFor(lab, entries(lab.token))
      await recording.expectRecovered('disconnected')
    }
  )
})

describe('sleep and resume', () => {
  test('as the desktop announces it', async () => {
    using proxy = await FaultProxy.start(lab)
    await using recording = await recordThrough(proxy, { pingInterval: 600_000 })
    proxy.silence()
    const asleepAt = Date.now()
    await churn()
    recording.watch.wake()
    const gap = await recording.expectRecovered('asleep')
    expect(gap.from).toBeLessThanOrEqual(asleepAt + 250)
  })

  test('as stalled timers show it', async () => {
    using proxy = await FaultProxy.start(lab)
    await using recording = await recordThrough(proxy, { pingInterval: 500, sleepThreshold: 2000 })
    proxy.silence()
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2100)
    await churn()
    const gap = await recording.expectRecovered('asleep')
    expect(gap.to! - gap.from).toBeGreaterThanOrEqual(2000)
  })
})

test('a restart of the API server, and then another cluster at its address', async () => {
  const source = sourceFor(lab)
  await using recording = new TestRecording(lab, source)
  await recording.expectCurrent()
  await lab.apiServer.stop()
  await recording.shows(/connection to 127.0.0.1:\d+ was refused/)
  expect(recording.store.connection.phase).toBe('disconnected')
  expect(recording.watch.currentAt).toBe(recording.store.gap!.from)
  await lab.apiServer.start()
  await churn()
  await recording.expectRecovered('disconnected')

  await lab.apiServer.stop()
  await using other = await startCluster({ version: '1.23', ...BARE, port: lab.port })
  await other.api.create(pod('newcomer'))
  sourceFor(other, { path: source.path })
  await expect.poll(() => recording.names('Pod')).toEqual(['newcomer'])
  await recording.reaches('connected')
  expect(recording.snapshot.info).toMatchObject({ version: 'v1.23.6', blindspots: [] })
})
