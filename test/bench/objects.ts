// Objects with the bulk and variety of a production cluster's.
import { createHash } from 'node:crypto'
import * as manifests from '../lab/manifests.ts'

export const ZONE = 'topology.kubernetes.io/zone'
export const HOSTNAME = 'kubernetes.io/hostname'
const POOLS = [
  { pool: 'general', cpu: 32, memory: '128Gi' },
  { pool: 'general', cpu: 48, memory: '192Gi' },
  { pool: 'compute', cpu: 64, memory: '128Gi' },
  { pool: 'memory', cpu: 32, memory: '256Gi' }
]

export const times = (length, make) => Array.from({ length }, (_, i) => make(i)).flat()

const digest = (text) => createHash('sha256').update(text).digest('hex')
const imageOf = (number) => `registry.example/shop/service-${number % 400}:1.${number % 7}.0`

/** All of one length, so that a stored pod can be copied to another node byte for byte. */
export const nodeName = (number) => `node-${String(number).padStart(5, '0')}.compute.example`

export function node(number) {
  const { pool, cpu, memory } = POOLS[number % POOLS.length]
  const gpu = number % 50 === 49
  const images = Array.from({ length: 20 }, (_, i) => imageOf(number * 7 + i * 13)).map((name) => ({
    names: [`${name.split(':')[0]}@sha256:${digest(name)}`, name],
    sizeBytes: 20e6 + parseInt(digest(name).slice(0, 7), 16)
  }))
  return manifests.node(nodeName(number), {
    cpu,
    memory,
    zone: `region-1${'abc'[number % 3]}`,
    resources: gpu ? { 'nvidia.com/gpu': '8' } : {},
    taints: gpu ? [{ key: 'nvidia.com/gpu', effect: 'NoSchedule' }] : undefined,
    labels: {
      pool: gpu ? 'gpu' : pool,
      'kubernetes.io/arch': 'amd64',
      'node.kubernetes.io/instance-type': `${pool}.${cpu}x`,
      'topology.kubernetes.io/region': 'region-1'
    },
    status: { images, nodeInfo: { kubeletVersion: 'v1.34.3', machineID: digest(`${number}`) } }
  })
}

function container(number, name) {
  return {
    name,
    image: imageOf(name === 'app' ? number : 0),
    ports: name === 'app' ? [{ name: 'http', containerPort: 8080 }] : undefined,
    env: ['LOG_LEVEL', 'SERVICE_NAME', 'DATABASE_HOST'].map((key) => ({
      name: key,
      value: `${key.toLowerCase()}-${number}`
    })),
    resources: {
      requests: { cpu: `${50 + (number % 12) * 50}m`, memory: `${128 * (1 + (number % 9))}Mi` },
      limits: { memory: '2Gi' }
    }
  }
}

/** One workload in five spreads over zones, one in ten avoids itself, one in four has a proxy. */
export function template(number) {
  const app = `service-${number}`
  const labelSelector = { matchLabels: { app } }
  const apart = { labelSelector, topologyKey: HOSTNAME }
  return {
    metadata: { labels: { app, team: `team-${number % 40}` } },
    spec: {
      containers: [
        container(number, 'app'),
        ...(number % 4 === 0 ? [container(number, 'proxy')] : [])
      ],
      topologySpreadConstraints:
        number % 5 === 1
          ? [{ maxSkew: 2, topologyKey: ZONE, whenUnsatisfiable: 'ScheduleAnyway', labelSelector }]
          : undefined,
      affinity: {
        3: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [apart] } },
        8: {
          podAntiAffinity: {
            preferredDuringSchedulingIgnoredDuringExecution: [
              { weight: 100, podAffinityTerm: apart }
            ]
          }
        }
      }[number % 20]
    }
  }
}

/** As on a cluster of Jobs: the pod's name is in its labels and its spec. */
export function withOwnSpec({ metadata, spec }, name) {
  const [first, ...others] = spec.containers
  return {
    metadata: { ...metadata, labels: { ...metadata.labels, 'job-name': name } },
    spec: { ...spec, containers: [{ ...first, image: `${first.image}-${name}` }, ...others] }
  }
}

export function runningStatus(pod, time) {
  const conditions = [
    'PodReadyToStartContainers',
    'Initialized',
    'Ready',
    'ContainersReady',
    'PodScheduled'
  ]
  return {
    phase: 'Running',
    startTime: time,
    hostIP: '10.0.0.1',
    podIP: '10.128.0.1',
    conditions: conditions.map((type) => ({ type, status: 'True', lastTransitionTime: time })),
    containerStatuses: pod.spec.containers.map(({ name, image }) => ({
      name,
      image,
      imageID: `${image.split(':')[0]}@sha256:${digest(image)}`,
      containerID: `containerd://${digest(pod.metadata.name + name)}`,
      ready: true,
      started: true,
      restartCount: 0,
      state: { running: { startedAt: time } }
    }))
  }
}
