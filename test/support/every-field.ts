// Pods that between them set every field that Berth keeps. No one pod may have them all.
import { pod, priorityClass } from '../lab/manifests.ts'

export const PREREQUISITES = [
  priorityClass('below-zero', -7, { preemptionPolicy: 'Never' }),
  {
    apiVersion: 'node.k8s.io/v1',
    kind: 'RuntimeClass',
    metadata: { name: 'padded' },
    handler: 'padded',
    overhead: { podFixed: { cpu: '25m' } }
  }
]

const labelSelector = {
  matchLabels: { app: 'web' },
  matchExpressions: [{ key: 'tier', operator: 'In', values: ['a', ''] }]
}
const term = {
  topologyKey: 'zone',
  labelSelector,
  namespaces: ['shop'],
  namespaceSelector: {},
  matchLabelKeys: ['revision'],
  mismatchLabelKeys: ['tenant']
}
const terms = {
  requiredDuringSchedulingIgnoredDuringExecution: [term],
  preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 9, podAffinityTerm: term }]
}
const nodeTerm = {
  matchExpressions: labelSelector.matchExpressions,
  matchFields: [{ key: 'metadata.name', operator: 'In', values: ['a'] }]
}

const placement = {
  nodeSelector: { pool: '' },
  affinity: {
    podAffinity: terms,
    podAntiAffinity: terms,
    nodeAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [nodeTerm] },
      preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 3, preference: nodeTerm }]
    }
  },
  tolerations: [{ key: 'k', value: 'v', effect: 'NoExecute', tolerationSeconds: 0 }],
  topologySpreadConstraints: [
    {
      maxSkew: 2,
      topologyKey: 'zone',
      whenUnsatisfiable: 'DoNotSchedule',
      labelSelector,
      minDomains: 3,
      nodeAffinityPolicy: 'Ignore',
      nodeTaintsPolicy: 'Honor',
      matchLabelKeys: ['revision']
    }
  ],
  schedulingGates: [{ name: 'example.com/hold' }],
  priorityClassName: 'below-zero',
  runtimeClassName: 'padded',
  hostUsers: false,
  resources: { requests: { cpu: '2' } },
  resourceClaims: [
    { name: 'own', resourceClaimTemplateName: 'gpu' },
    { name: 'shared', resourceClaimName: 'nic' }
  ]
}

const sources = (minor) => ({
  emptyDir: {},
  gcePersistentDisk: { pdName: 'disk', readOnly: true },
  awsElasticBlockStore: { volumeID: 'vol-1' },
  azureDisk: { diskName: 'disk', diskURI: 'https://disks.example/disk' },
  cinder: { volumeID: 'vol-2' },
  iscsi: { targetPortal: '10.0.0.1', iqn: 'iqn.2001-04.com.example:a', lun: 0, readOnly: true },
  rbd: { monitors: ['10.0.0.2'], image: 'image', pool: 'pool', readOnly: true },
  csi: { driver: 'csi.example.com' },
  persistentVolumeClaim: { claimName: 'data' },
  ephemeral: {
    volumeClaimTemplate: {
      spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } }
    }
  },
  ...(minor >= 31 && { image: { reference: 'models:1' } })
})

const container = {
  name: 'app',
  image: 'app:1',
  ports: [{ containerPort: 80, hostPort: 80, hostIP: '10.0.0.3', protocol: 'UDP' }],
  resources: { requests: { cpu: '1500m' }, limits: { memory: '1536Mi' } },
  volumeMounts: [{ name: 'emptydir', mountPath: '/scratch' }],
  restartPolicy: 'Never',
  restartPolicyRules: [{ action: 'Restart', exitCodes: { operator: 'In', values: [42] } }]
}

const at = (second) => `2026-03-04T05:06:0${second}Z`
const terminated = (exitCode) => ({ exitCode, reason: 'Why', startedAt: at(1), finishedAt: at(2) })

const status = {
  phase: 'Running',
  reason: 'Evicted',
  message: 'Ünïcode, and a "quote"',
  startTime: at(0),
  conditions: [
    { type: 'Ready', status: 'False', reason: 'r', message: 'm', lastTransitionTime: at(3) },
    { type: 'Initialized', status: 'True' },
    { type: 'PodScheduled', status: 'True' }
  ],
  initContainerStatuses: [{ name: 'first', state: { terminated: terminated(0) } }],
  containerStatuses: [
    {
      name: 'app',
      restartCount: 3,
      state: { running: { startedAt: at(4) } },
      lastState: { terminated: terminated(-1) },
      allocatedResources: { cpu: '1' },
      resources: { requests: { cpu: '500m' } }
    },
    { name: 'side', state: { waiting: { reason: 'ErrImagePull', message: 'not found' } } }
  ]
}

const annotations = {
  'kubernetes.io/config.mirror': '',
  'kubernetes.io/limit-ranger': 'set cpu',
  'scheduling.k8s.io/group-name': 'gang',
  vpaUpdates: 'updated'
}

export function podsWithEveryField(minor) {
  const owner = { apiVersion: 'v1', kind: 'Node', name: 'a', uid: 'a', controller: true }
  const made = (name, spec, more = {}, metadata = {}) => {
    const base = pod(name)
    return {
      ...base,
      metadata: { ...base.metadata, ...metadata },
      spec: { ...base.spec, ...spec },
      ...more
    }
  }
  const stored = {
    nodeName: 'a',
    hostNetwork: true,
    activeDeadlineSeconds: 5_000_000,
    containers: [container, { name: 'side', image: 'side:1' }],
    initContainers: [{ name: 'first', image: 'first:1' }],
    volumes: Object.entries(sources(minor)).map(([type, source]) => ({
      name: type.toLowerCase(),
      [type]: source
    }))
  }
  const claimStatus = { resourceClaimStatuses: [{ name: 'own', resourceClaimName: 'own-1' }] }
  return [
    made('placement', placement, { status: claimStatus }),
    made('nominee', {}, { status: { nominatedNodeName: 'a' } }),
    made('running', stored, { status }, { deletionTimestamp: true }),
    made('mirror', { nodeName: 'a' }, {}, { annotations, ownerReferences: [owner] })
  ]
}
