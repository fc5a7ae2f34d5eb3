// Builders of raw API objects. Each takes the common fields by name, and `spec` for the rest.
import type { Raw } from './api.ts'

type Strings = Record<string, string>

export const CONTROL_PLANE_TAINT = { key: 'node-role.kubernetes.io/master', effect: 'NoSchedule' }

function metadataOf(key: string, labels?: Strings, annotations?: Strings): Raw {
  const [name, namespace] = key.split('/').reverse()
  return { name, namespace, labels, annotations }
}

export interface NodeOptions {
  cpu?: string | number
  memory?: string
  pods?: number
  /** More allocatable resources, such as `nvidia.com/gpu`. */
  resources?: Strings
  zone?: string
  labels?: Strings
  taints?: Raw[]
  unschedulable?: boolean
  status?: Raw
}

export function node(name: string, options: NodeOptions = {}): Raw {
  const { cpu = 4, memory = '16Gi', pods = 110, resources, zone, taints, unschedulable } = options
  const allocatable = {
    cpu: String(cpu),
    memory,
    pods: String(pods),
    'ephemeral-storage': '100Gi',
    ...resources
  }
  const labels = {
    'kubernetes.io/hostname': name,
    'kubernetes.io/os': 'linux',
    'topology.kubernetes.io/zone': zone,
    ...options.labels
  }
  const conditions = [{ type: 'Ready', status: 'True', reason: 'KubeletReady' }]
  return {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name, labels },
    spec: { taints, unschedulable },
    status: { capacity: allocatable, allocatable, conditions, ...options.status }
  }
}

export interface PodOptions {
  /** Requests. */
  cpu?: string | number
  memory?: string
  requests?: Strings
  limits?: Strings
  image?: string
  container?: string
  labels?: Strings
  /** `behaviour` in kubelet/behaviour.ts makes the ones that steer the stand-in kubelet. */
  annotations?: Strings
  nodeName?: string
  nodeSelector?: Strings
  priorityClassName?: string
  tolerations?: Raw[]
  affinity?: Raw
  spec?: Raw
}

function podSpec(options: PodOptions): Raw {
  const { cpu, memory, limits, nodeName, nodeSelector, priorityClassName, tolerations } = options
  const requests = { cpu: cpu?.toString(), memory, ...options.requests }
  const { container: name = 'app', image = 'registry.example/app:1.0', affinity } = options
  return {
    containers: [{ name, image, resources: { requests, limits } }],
    ...{ nodeName, nodeSelector, priorityClassName, tolerations, affinity },
    ...options.spec
  }
}

/** `key` is "namespace/name", or a name in the default namespace. */
export function pod(key: string, options: PodOptions = {}): Raw {
  const metadata = metadataOf(key, options.labels, options.annotations)
  return { apiVersion: 'v1', kind: 'Pod', metadata, spec: podSpec(options) }
}

/** Its pods are labelled `app: <name>`. */
function workload(kind: string, key: string, options: PodOptions, spec: Raw): Raw {
  const metadata = metadataOf(key)
  const app = { app: metadata.name }
  const template = {
    metadata: { labels: { ...app, ...options.labels }, annotations: options.annotations },
    spec: podSpec(options)
  }
  return {
    apiVersion: kind === 'Job' ? 'batch/v1' : 'apps/v1',
    kind,
    metadata,
    spec: { selector: { matchLabels: app }, template, ...spec }
  }
}

export function deployment(key: string, replicas: number, options: PodOptions = {}): Raw {
  return workload('Deployment', key, options, { replicas })
}

export function statefulSet(key: string, replicas: number, options: PodOptions = {}): Raw {
  const serviceName = metadataOf(key).name
  const spec = { replicas, serviceName, podManagementPolicy: 'Parallel' }
  return workload('StatefulSet', key, options, spec)
}

export function daemonSet(key: string, options: PodOptions = {}): Raw {
  return workload('DaemonSet', key, options, {})
}

export function job(key: string, parallelism: number, options: PodOptions = {}): Raw {
  const once = { ...options, spec: { restartPolicy: 'Never', ...options.spec } }
  return workload('Job', key, once, { parallelism, completions: parallelism, selector: undefined })
}

export function namespace(name: string, labels?: Strings): Raw {
  return { apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels } }
}

export function priorityClass(name: string, value: number, more: Raw = {}): Raw {
  const apiVersion = 'scheduling.k8s.io/v1'
  return { apiVersion, kind: 'PriorityClass', metadata: { name }, value, ...more }
}

/** `limit` is `{minAvailable}` or `{maxUnavailable}`. */
export function disruptionBudget(key: string, matchLabels: Strings, limit: Raw): Raw {
  const spec = { selector: { matchLabels }, ...limit }
  return { apiVersion: 'policy/v1', kind: 'PodDisruptionBudget', metadata: metadataOf(key), spec }
}

export function service(key: string, selector: Strings): Raw {
  const spec = { selector, clusterIP: 'None', ports: [{ port: 80 }] }
  return { apiVersion: 'v1', kind: 'Service', metadata: metadataOf(key), spec }
}

export function claim(key: string, storage: string, more: Raw = {}): Raw {
  const spec = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage } }, ...more }
  return { apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: metadataOf(key), spec }
}
