// What both clusters run.
import type { Raw } from '../api.ts'
import { behaviour } from '../kubelet/behaviour.ts'
import * as make from '../manifests.ts'
import type { NodeOptions, PodOptions } from '../manifests.ts'

export const ZONE = 'topology.kubernetes.io/zone'
export const HOST = 'kubernetes.io/hostname'
export const GPU = 'nvidia.com/gpu'

export const PRIORITY_CLASSES = [
  make.priorityClass('batch-low', 100),
  make.priorityClass('standard', 1000, { globalDefault: true }),
  make.priorityClass('business-critical', 1_000_000)
]

export const NAMESPACES = ['shop', 'payments', 'data', 'ml', 'monitoring'].map((name) =>
  make.namespace(name)
)

export interface Pool extends NodeOptions {
  name: string
  count: number
  instanceType: string
  zones: readonly string[]
  kubeletVersion: string
}

/** Nodes named like `general-b2`, dealt out over the zones. */
export function pool({ name, count, instanceType, zones, kubeletVersion, ...size }: Pool): Raw[] {
  return Array.from({ length: count }, (_, index) => {
    const zone = zones[index % zones.length]
    const labels = {
      pool: name,
      'node.kubernetes.io/instance-type': instanceType,
      'kubernetes.io/arch': 'amd64',
      'topology.kubernetes.io/region': zone.slice(0, -1),
      ...size.labels
    }
    const nodeName = `${name}-${zone.at(-1)}${Math.floor(index / zones.length) + 1}`
    return make.node(nodeName, { ...size, zone, labels, status: { nodeInfo: { kubeletVersion } } })
  })
}

/** A container named after its image, on the general pool unless told otherwise. */
export function app(image: string, cpu: string, memory: string, more: PodOptions = {}): PodOptions {
  return {
    container: image.split(':')[0],
    image: `registry.example/${image}`,
    cpu,
    memory,
    limits: { memory },
    nodeSelector: { pool: 'general' },
    annotations: behaviour({ pullSeconds: 1, stopSeconds: 1 }),
    ...more
  }
}

export function spreadOverZones(name: string, whenUnsatisfiable = 'DoNotSchedule'): Raw {
  const labelSelector = { matchLabels: { app: name } }
  return {
    topologySpreadConstraints: [{ maxSkew: 1, topologyKey: ZONE, whenUnsatisfiable, labelSelector }]
  }
}

export function onePer(topologyKey: string, name: string): Raw {
  const term = { topologyKey, labelSelector: { matchLabels: { app: name } } }
  return { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [term] } }
}

export function mounting(claimName: string): Raw {
  return { volumes: [{ name: 'data', persistentVolumeClaim: { claimName } }] }
}

export function tolerating(key: string): Raw[] {
  return [{ key, operator: 'Exists', effect: 'NoSchedule' }]
}

const everywhere = { nodeSelector: undefined, tolerations: [{ operator: 'Exists' }] }

export const AGENTS = [
  make.daemonSet(
    'monitoring/log-agent',
    app('log-agent:3.1', '100m', '128Mi', { ...everywhere, priorityClassName: 'business-critical' })
  ),
  make.deployment(
    'kube-system/coredns',
    2,
    app('coredns:1.11', '100m', '70Mi', { priorityClassName: 'system-cluster-critical' })
  )
]

/** Runs in production, which has GPUs, and cannot in staging, which has none. */
export function recommender(replicas: number): Raw {
  const gpu = { [GPU]: '1' }
  return make.deployment(
    'ml/recommender',
    replicas,
    app('recommender:7.2', '2', '12Gi', {
      requests: gpu,
      limits: gpu,
      nodeSelector: undefined,
      tolerations: tolerating(GPU)
    })
  )
}

export function shop(scaleFactor: number): Raw[] {
  return [
    make.deployment(
      'shop/storefront',
      3 * scaleFactor,
      app('storefront:4.18', '500m', '768Mi', { spec: spreadOverZones('storefront') })
    ),
    make.deployment('shop/catalog', 2 * scaleFactor, app('catalog:2.9', '750m', '1536Mi')),
    make.deployment(
      'shop/cart',
      2 * scaleFactor,
      app('cart:1.33', '250m', '512Mi', { limits: {} })
    ),
    make.deployment('shop/thumbnailer', scaleFactor, {
      ...app('thumbnailer:0.8', '0', '0'),
      cpu: undefined,
      memory: undefined,
      limits: undefined,
      priorityClassName: 'batch-low',
      spec: { volumes: [{ name: 'cache', emptyDir: { sizeLimit: '1Gi' } }] }
    }),
    make.service('shop/storefront', { app: 'storefront' }),
    make.disruptionBudget('shop/storefront', { app: 'storefront' }, { maxUnavailable: 1 })
  ]
}
