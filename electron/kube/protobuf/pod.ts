// The numbers that the API gives to the fields that a pod's `trim` reads.
import { POD_CONDITIONS } from '../../../engine/cluster/kinds/pod.ts'
import { SHARED_SPEC } from '../../../engine/cluster/kinds/trim-pod-spec.ts'
import { boolean, inline, integer, many, mapOf, message, one } from './decoders.ts'
import { quantity, replicated, text, time, WITH_LENGTH } from './decoders.ts'
import { peek, repeating, type Decoder } from './repeats.ts'

const named = message({ name: one(1, text) })
const present = message({})

const ownerReference = message({
  kind: one(1, text),
  name: one(3, text),
  uid: one(4, text),
  apiVersion: one(5, text),
  controller: one(6, boolean)
})

const metadata = replicated(
  message({
    namespace: one(3, text),
    labels: mapOf(11, text),
    ownerReferences: many(13, repeating(ownerReference))
  }),
  {
    name: one(1, text),
    uid: one(5, text),
    resourceVersion: one(6, text),
    creationTimestamp: one(8, time),
    deletionTimestamp: one(9, time),
    deletionGracePeriodSeconds: one(10, integer),
    annotations: mapOf(12, text)
  }
)

const resources = message({ limits: mapOf(1, quantity), requests: mapOf(2, quantity) })

const port = message({
  hostPort: one(2, integer),
  containerPort: one(3, integer),
  protocol: one(4, text),
  hostIP: one(5, text)
})

const container = message({
  name: one(1, text),
  image: one(2, repeating(text)),
  ports: many(6, repeating(port)),
  resources: one(8, repeating(resources)),
  volumeMounts: many(9, message({ bindMountOptions: many(8, text) })),
  restartPolicy: one(24, text),
  restartPolicyRules: many(25, message({ action: one(1, text) }))
})

const requirement = message({ key: one(1, text), operator: one(2, text), values: many(3, text) })

const labelSelector = message({
  matchLabels: mapOf(1, text),
  matchExpressions: many(2, requirement)
})

const nodeTerm = message({
  matchExpressions: many(1, requirement),
  matchFields: many(2, requirement)
})

const nodeAffinity = message({
  requiredDuringSchedulingIgnoredDuringExecution: one(
    1,
    message({ nodeSelectorTerms: many(1, nodeTerm) })
  ),
  preferredDuringSchedulingIgnoredDuringExecution: many(
    2,
    message({ weight: one(1, integer), preference: one(2, nodeTerm) })
  )
})

const podTerm = message({
  labelSelector: one(1, labelSelector),
  namespaces: many(2, text),
  topologyKey: one(3, text),
  namespaceSelector: one(4, labelSelector),
  matchLabelKeys: many(5, text),
  mismatchLabelKeys: many(6, text)
})

const podAffinity = message({
  requiredDuringSchedulingIgnoredDuringExecution: many(1, podTerm),
  preferredDuringSchedulingIgnoredDuringExecution: many(
    2,
    message({ weight: one(1, integer), podAffinityTerm: one(2, podTerm) })
  )
})

const affinity = message({
  nodeAffinity: one(1, nodeAffinity),
  podAffinity: one(2, podAffinity),
  podAntiAffinity: one(3, podAffinity)
})

const toleration = message({
  key: one(1, text),
  operator: one(2, text),
  value: one(3, text),
  effect: one(4, text),
  tolerationSeconds: one(5, integer)
})

const spreadConstraint = message({
  maxSkew: one(1, integer),
  topologyKey: one(2, text),
  whenUnsatisfiable: one(3, text),
  labelSelector: one(4, labelSelector),
  minDomains: one(5, integer),
  nodeAffinityPolicy: one(6, text),
  nodeTaintsPolicy: one(7, text),
  matchLabelKeys: many(8, text)
})

const rbd = message({
  monitors: many(1, text),
  image: one(2, text),
  pool: one(4, text),
  readOnly: one(8, boolean)
})

const volumeSource = message({
  emptyDir: one(2, present),
  gcePersistentDisk: one(3, message({ pdName: one(1, text), readOnly: one(4, boolean) })),
  awsElasticBlockStore: one(4, message({ volumeID: one(1, text) })),
  iscsi: one(8, message({ iqn: one(2, text), readOnly: one(6, boolean) })),
  persistentVolumeClaim: one(10, message({ claimName: one(1, text) })),
  rbd: one(11, rbd),
  cinder: one(13, message({ volumeID: one(1, text) })),
  azureDisk: one(22, message({ diskName: one(1, text), diskURI: one(2, text) })),
  csi: one(28, message({ driver: one(1, text) })),
  ephemeral: one(29, present),
  image: one(30, message({ reference: one(1, text) }))
})

const unnamedVolume = message({ source: inline(2, volumeSource) })
const namedVolume = message({ name: one(1, text), source: inline(2, volumeSource) })

/** Each pod's token volume has a name of its own, which is not kept, and would hide its likeness. */
const volume: Decoder = (reader) =>
  Object.keys(peek(reader, unnamedVolume)).length > 0 ? namedVolume(reader) : unnamedVolume(reader)

const resourceClaim = message({
  name: one(1, text),
  resourceClaimName: one(3, text),
  resourceClaimTemplateName: one(4, text)
})

const specFields = {
  volumes: many(1, volume),
  containers: many(2, container),
  restartPolicy: one(3, text),
  terminationGracePeriodSeconds: one(4, integer),
  activeDeadlineSeconds: one(5, integer),
  nodeSelector: mapOf(7, text),
  hostNetwork: one(11, boolean),
  affinity: one(18, repeating(affinity)),
  schedulerName: one(19, repeating(text)),
  initContainers: many(20, container),
  tolerations: many(22, repeating(toleration)),
  priorityClassName: one(24, text),
  priority: one(25, integer),
  runtimeClassName: one(29, text),
  preemptionPolicy: one(31, repeating(text)),
  overhead: mapOf(32, quantity),
  topologySpreadConstraints: many(33, repeating(spreadConstraint)),
  hostUsers: one(37, boolean),
  schedulingGates: many(38, named),
  resourceClaims: many(39, resourceClaim),
  resources: one(40, resources),
  workloadRef: one(
    42,
    message({ name: one(1, text), podGroup: one(2, text), podGroupReplicaKey: one(3, text) })
  ),
  schedulingGroup: one(43, message({ podGroupName: one(1, text) }))
}

const sharedSpec = message(specFields)
const spec = replicated((reader) => ({ ...sharedSpec(reader), [SHARED_SPEC]: {} }), {
  nodeName: one(10, text)
})

const conditionType = repeating(text)

const keptCondition = message({
  type: one(1, conditionType),
  status: one(2, text),
  lastTransitionTime: one(4, time),
  reason: one(5, text),
  message: one(6, text)
})

/** The server writes a condition's type first. */
const isDropped: Decoder = (reader) =>
  reader.nextField(reader.readVarint() + reader.pos) === 1 &&
  !POD_CONDITIONS.includes(conditionType(reader) as string)

/** Gives undefined for one that `trim` would drop. */
const condition: Decoder = (reader) =>
  peek(reader, isDropped) ? reader.skip(WITH_LENGTH) : keptCondition(reader)

const termination = message({
  exitCode: one(1, integer),
  reason: one(3, text),
  startedAt: one(5, time),
  finishedAt: one(6, time)
})

const state = message({
  waiting: one(1, message({ reason: one(1, text), message: one(2, text) })),
  running: one(2, message({ startedAt: one(1, time) })),
  terminated: one(3, termination)
})

const containerStatus = message({
  name: one(1, text),
  state: one(2, state),
  lastState: one(3, state),
  restartCount: one(5, integer),
  allocatedResources: mapOf(10, quantity),
  resources: one(11, repeating(resources))
})

const status = message({
  phase: one(1, text),
  conditions: many(2, condition),
  message: one(3, text),
  reason: one(4, text),
  startTime: one(7, time),
  containerStatuses: many(8, containerStatus),
  qosClass: one(9, text),
  initContainerStatuses: many(10, containerStatus),
  nominatedNodeName: one(11, text),
  resourceClaimStatuses: many(15, message({ name: one(1, text), resourceClaimName: one(2, text) })),
  allocatedResources: mapOf(19, quantity),
  resources: one(20, resources)
})

export const pod = message({
  metadata: one(1, metadata),
  spec: one(2, spec),
  status: one(3, status)
})
