import type * as Api from '../values/api.ts'
import { internerOfRuns } from '../values/intern.ts'
import { labelSelector, nodeSelector, nodeSelectorTerm } from '../values/read-common.ts'
import {
  fields,
  flag,
  items,
  list,
  number,
  numberOrZero,
  scalar,
  shape,
  stringMap,
  text,
  unlessEmpty,
  type Raw
} from '../values/read.ts'
import type {
  Affinity,
  Container,
  HostPort,
  NodeAffinity,
  PodAffinity,
  PodAffinityTerm,
  PodResourceClaim,
  PodSpec,
  PodVolume,
  Resources,
  SpreadConstraint,
  Toleration
} from './pod-spec.ts'
import { volumeSourceFields } from './volume-parts.ts'

const resources = unlessEmpty(
  shape<Resources, Api.V1ResourceRequirements>({ requests: stringMap, limits: stringMap })
)

function containers(onHostNetwork: boolean): (raw: unknown) => Container | undefined {
  const hostPort = (raw: unknown): HostPort | undefined => {
    const port: Raw<Api.V1ContainerPort> = fields(raw)
    // The API server fills this in for pods, but not for templates and manifests.
    const taken = number(port.hostPort) || (onHostNetwork ? number(port.containerPort) : 0)
    if (!taken) return undefined
    return {
      hostPort: taken,
      containerPort: number(port.containerPort),
      protocol: text(port.protocol),
      hostIP: text(port.hostIP)
    }
  }
  return shape<Container, Api.V1Container>({
    name: scalar,
    image: scalar,
    resources,
    ports: list(hostPort),
    restartPolicy: text,
    restartPolicyRules: list(shape({ action: scalar })),
    volumeMounts: list(unlessEmpty(shape({ bindMountOptions: list(text) })))
  })
}

export const tolerations = list(
  shape<Toleration, Api.V1Toleration>({
    key: text,
    operator: text,
    value: (raw) => text(scalar(raw)),
    effect: text,
    tolerationSeconds: number
  })
)

const nodeAffinity = shape<NodeAffinity, Api.V1NodeAffinity>({
  requiredDuringSchedulingIgnoredDuringExecution: nodeSelector,
  preferredDuringSchedulingIgnoredDuringExecution: list((raw) => ({
    weight: numberOrZero(fields(raw).weight),
    preference: nodeSelectorTerm(fields(raw).preference) ?? {}
  }))
})

const podAffinityTerm = shape<PodAffinityTerm, Api.V1PodAffinityTerm>({
  topologyKey: scalar,
  labelSelector,
  namespaces: list(text),
  namespaceSelector: labelSelector,
  matchLabelKeys: list(text),
  mismatchLabelKeys: list(text)
})

const podAffinity = shape<PodAffinity, Api.V1PodAffinity>({
  requiredDuringSchedulingIgnoredDuringExecution: list(podAffinityTerm),
  preferredDuringSchedulingIgnoredDuringExecution: list((raw) => {
    const term = podAffinityTerm(fields(raw).podAffinityTerm)
    return term && { weight: numberOrZero(fields(raw).weight), podAffinityTerm: term }
  })
})

const spreadConstraint = shape<SpreadConstraint, Api.V1TopologySpreadConstraint>({
  maxSkew: numberOrZero,
  topologyKey: scalar,
  whenUnsatisfiable: scalar,
  labelSelector,
  minDomains: number,
  nodeAffinityPolicy: text,
  nodeTaintsPolicy: text,
  matchLabelKeys: list(text)
})

const volumeSource = unlessEmpty(
  shape<Omit<PodVolume, 'name'>, Api.V1Volume>({
    ...volumeSourceFields,
    persistentVolumeClaim: shape({ claimName: scalar }),
    ephemeral: (raw) => (raw ? true : undefined),
    image: shape({ reference: scalar })
  })
)

function volume(raw: unknown): PodVolume | undefined {
  const source = volumeSource(raw)
  return source && { name: scalar(fields(raw).name), ...source }
}

const named = list(shape<{ name: string }>({ name: scalar }))

export const resourceClaims = list(
  shape<PodResourceClaim>({
    name: scalar,
    resourceClaimName: text,
    resourceClaimTemplateName: text
  })
)

function specReader(onHostNetwork: boolean): (raw: unknown) => PodSpec | undefined {
  return shape<PodSpec, Api.V1PodSpec & Pick<PodSpec, 'workloadRef'>>({
    containers: items(containers(onHostNetwork)),
    initContainers: list(containers(onHostNetwork)),
    resources,
    overhead: stringMap,
    nodeSelector: stringMap,
    affinity: unlessEmpty(
      shape<Affinity, Api.V1Affinity>({ nodeAffinity, podAffinity, podAntiAffinity: podAffinity })
    ),
    tolerations,
    topologySpreadConstraints: list(spreadConstraint),
    volumes: list(volume),
    schedulerName: text,
    priority: number,
    priorityClassName: text,
    preemptionPolicy: text,
    runtimeClassName: text,
    schedulingGates: named,
    resourceClaims,
    schedulingGroup: unlessEmpty(shape({ podGroupName: scalar })),
    workloadRef: shape({ name: scalar, podGroup: scalar, podGroupReplicaKey: text }),
    hostNetwork: flag,
    hostUsers: (raw) => (raw === false ? raw : undefined),
    restartPolicy: text,
    terminationGracePeriodSeconds: number,
    activeDeadlineSeconds: number
  })
}

const hostNetworkSpec = specReader(true)
const ordinarySpec = specReader(false)
const internSpec = internerOfRuns<PodSpec>()

/** Under this key, specs that are known to differ only in `nodeName` have one `SharedSpec`. */
export const SHARED_SPEC = Symbol('shared spec')

interface SharedSpec {
  trimmed?: PodSpec
}

export function trimPodSpec(spec: Raw<Api.V1PodSpec> & { [SHARED_SPEC]?: SharedSpec }): PodSpec {
  const shared = spec[SHARED_SPEC] ?? {}
  const read = spec.hostNetwork === true ? hostNetworkSpec : ordinarySpec
  return (shared.trimmed ??= internSpec(read(spec) ?? { containers: [] }))
}

/** A drain deletes such a volume's data, so kubectl asks first. */
export function hasEmptyDir({ volumes }: { readonly volumes?: unknown }): true | undefined {
  return flag(Array.isArray(volumes) && volumes.some((each: unknown) => fields(each).emptyDir))
}
