// A pod must be the same to Berth whether the API server sent it as JSON or as protobuf.
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { request, Agent } from 'undici'
import { listOnce } from '../../electron/kube/index.ts'
import { PodListDecoder, PROTOBUF } from '../../electron/kube/protobuf/answers.ts'
import { trim } from '../../engine/cluster/kinds/index.ts'
import { SHARED_SPEC } from '../../engine/cluster/kinds/trim-pod-spec.ts'
import { FOUNDATION, generateScenario } from '../conformance/generate/index.ts'
import { install, put } from '../conformance/stage.ts'
import { startCluster } from '../lab/index.ts'
import * as manifests from '../lab/manifests.ts'
import { minorOf } from '../lab/options.ts'
import { podsWithEveryField, PREREQUISITES } from '../support/every-field.ts'
import { sourceFor } from './connect/config.ts'

const GATES = {
  '1.23': [],
  '1.34': ['--feature-gates=ContainerRestartRules=true,ImageVolume=true']
}

/** All of one length, as replicas are. The first 20 differ only in node and in what Berth drops. */
function lookalikes() {
  const replica = (i, { cpu = '100m', tier = 'a', claim = 'data-a', data = 'data-a' } = {}) => {
    const token = `kube-api-access-${i}`
    const pod = manifests.pod(`like-${i}`, { cpu, labels: { tier }, nodeName: `node-${i}` })
    Object.assign(pod.spec.containers[0], {
      env: [{ name: 'INDEX', value: `${i}` }],
      volumeMounts: [{ name: token, mountPath: '/token' }]
    })
    pod.spec.volumes = [
      { name: data, persistentVolumeClaim: { claimName: claim } },
      { name: token, projected: { sources: [{ configMap: { name: 'ca' } }] } }
    ]
    return pod
  }
  const changes = [{ cpu: '200m' }, { tier: 'b' }, { claim: 'data-b' }, { data: 'data-b' }]
  return [...Array(20).fill({}), ...changes].map((change, i) => replica(10 + i, change))
}

function decodePods(body, chunkSize = Infinity) {
  const decoder = new PodListDecoder()
  const pods = []
  for (let at = 0; at < body.length; at += chunkSize)
    pods.push(...decoder.push(body.subarray(at, at + chunkSize)))
  return [...pods, ...decoder.end()]
}

/** The names that `trim` looks for in these pods, and finds in none. */
function namesMissed(pods) {
  const [asked, found] = [new Set(), new Set()]
  const spied = (value) =>
    typeof value !== 'object' || value === null || value instanceof Date
      ? value
      : new Proxy(value, {
          get(target, name) {
            if (name === SHARED_SPEC) return undefined
            ;(target[name] === undefined ? asked : found).add(name)
            return spied(target[name])
          }
        })
  for (const pod of pods) trim('Pod', spied(pod))
  return [...asked].filter((name) => !found.has(name) && name !== 'toJSON').sort()
}

describe.each(['1.23', '1.34'])('on %s', (version) => {
  let lab, body

  beforeAll(async () => {
    const bare = { scheduler: false, controllerManager: false, kubelet: false }
    lab = await startCluster({ version, ...bare, flags: { apiServer: GATES[version] } })
    await install(lab.api, [...FOUNDATION, ...PREREQUISITES])
    const { objects, probes, nominees } = generateScenario(9003, minorOf(version), 150)
    await install(lab.api, objects)
    await install(lab.api, [...nominees, ...probes.filter(({ spec }) => !spec.schedulingGates)])
    for (const pod of podsWithEveryField(minorOf(version))) await put(lab.api, pod)
    await lab.api.createAll(lookalikes())
    const answer = await request(`${lab.url}/api/v1/pods`, {
      dispatcher: new Agent({ connect: { ca: lab.ca } }),
      headers: { authorization: `Bearer ${lab.token}`, accept: PROTOBUF },
      reset: true
    })
    body = Buffer.from(await answer.body.arrayBuffer())
  })

  afterAll(() => lab?.stop())

  test('a list in several pages gives the pods that JSON gives', async () => {
    const timing = { pageSizes: [7, 120] }
    const { objects } = await listOnce({ source: sourceFor(lab), timing })
    const fromJson = (await lab.api.list('Pod')).map((pod) => trim('Pod', pod))
    expect(fromJson.length).toBeGreaterThan(150)
    expect(objects.filter(({ kind }) => kind === 'Pod')).toEqual(fromJson)
  })

  test.each([1, 13, 4096, Infinity])(
    'a list in chunks of %d bytes gives them too',
    async (size) => {
      const fromJson = (await lab.api.list('Pod')).map((pod) => trim('Pod', pod))
      expect(decodePods(body, size).map((pod) => trim('Pod', pod))).toEqual(fromJson)
    }
  )

  test('replicas share one decoded spec, though each has a token volume and a node of its own', () => {
    const [first, second] = decodePods(body).filter(({ metadata }) =>
      /^like-2[89]/.test(metadata.name)
    )
    expect(second.spec.containers).toBe(first.spec.containers)
    expect([first.spec.nodeName, second.spec.nodeName]).toEqual(['node-28', 'node-29'])
  })

  test('a list that is cut short is no list', () => {
    for (let length = 0; length < body.length - 8; length += 997)
      expect(() => decodePods(body.subarray(0, length))).toThrow()
  })

  test('a list whose later pods are zeroes is no list', () => {
    const decoder = new PodListDecoder()
    let end = 0
    // The first pod comes out at its last byte.
    while (decoder.push(body.subarray(end, ++end)).length === 0);
    expect(() => decodePods(Buffer.from(body).fill(0, end))).toThrow('This is not a list')
  })

  if (version === '1.34') {
    test('every field that is kept of a pod is decoded', () => {
      const laterReleases = ['bindMountOptions', 'schedulingGroup', 'workloadRef']
      const persistentVolumesOnly = ['volumeHandle']
      expect(namesMissed(decodePods(body))).toEqual(
        [...laterReleases, ...persistentVolumesOnly].sort()
      )
    })
  }
})
