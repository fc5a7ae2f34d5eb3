import { expect, test } from 'vitest'
import { podLimits, podRequests, requestParts } from '../../../engine/cluster/resources/index.ts'
import { rulesFor } from '../../../engine/cluster/versions/index.ts'
import { pod } from '../../support/builders.ts'

const RULES = rulesFor('1.34')
const container = (name: string, cpu: string, restartPolicy?: string) => ({
  name,
  restartPolicy,
  resources: { requests: { cpu } }
})
const staged = pod('staged', {
  spec: {
    initContainers: [
      container('early', '100m', 'Always'),
      container('migrate', '2'),
      container('late', '400m', 'Always')
    ],
    containers: [container('app', '1')],
    overhead: { cpu: '50m' }
  }
})

test('an init container is charged with the sidecars before it, but not those after', () => {
  expect(requestParts(staged, RULES)).toMatchObject({
    containers: ['sidecar', 'init', 'sidecar', 'container'].map((role) => ({ role })),
    running: { cpu: 1500 },
    initPeak: { cpu: 2100 },
    overhead: { cpu: 50 },
    total: { cpu: 2150 }
  })
})

test('a release without sidecars takes them for init containers', () => {
  expect(podRequests(staged, rulesFor('1.23')).cpu).toBe(2050)
  expect(podRequests(staged, rulesFor('1.29')).cpu).toBe(2150)
})

test('pod-level requests replace only the resources that they name', () => {
  const spec = { resources: { requests: { cpu: '3' } } }
  expect(podRequests(pod('a', { cpu: 1, memory: '1Ki', spec }), RULES)).toEqual({
    cpu: 3000,
    memory: 1024
  })
})

test('a resized replica does not share the request of its siblings', () => {
  const sibling = pod('a', { cpu: 4, nodeName: 'n' })
  const resized = { ...sibling, containerStatuses: [{ name: 'app', requests: { cpu: '1' } }] }
  const conditions = [{ type: 'PodResizePending', status: 'True', reason: 'Infeasible' }]
  const requests = [sibling, resized, { ...resized, conditions }].map(
    (each) => podRequests(each, RULES).cpu
  )
  expect(requests).toEqual([4000, 4000, 1000])
})

test('overhead is added only to limits that are set', () => {
  const spec = { overhead: { cpu: '100m', memory: '1Ki' } }
  expect(podLimits(pod('a', { limits: { cpu: '1' }, spec }), RULES)).toEqual({ cpu: 1100 })
})

test.each([
  ['an image', { containers: [{ image: 'other' }] }, 1000],
  ['a second container', { containers: [{}, {}] }, 2000],
  ['a sidecar', { initContainers: [{ restartPolicy: 'Always' }] }, 2000],
  ['an overhead', { overhead: { cpu: '50m' } }, 1050],
  ['a pod-level request', { resources: { requests: { cpu: '3' } } }, 3000]
])('a spec that shares its resources with another but for %s is charged its own', (_, own, cpu) => {
  const shared = container('app', '1')
  const specWith = ({ containers = [{}], initContainers = [{}], ...rest }) => ({
    ...rest,
    containers: containers.map((each) => ({ ...shared, ...each })),
    initContainers: initContainers.map((each) => ({ ...shared, ...each }))
  })
  expect(podRequests({ spec: specWith({}) }, RULES).cpu).toBe(1000)
  expect(podRequests({ spec: specWith(own) }, RULES).cpu).toBe(cpu)
})
