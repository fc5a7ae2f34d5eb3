// The pods of a Job or a DaemonSet each have a spec of their own, whose `resources` are one object.
import type { Container, PodSpec } from '../kinds/index.ts'

const NO_CONTAINERS: readonly Container[] = []
const firstWith = new WeakMap<object, PodSpec>()

function sameContainers(a = NO_CONTAINERS, b = NO_CONTAINERS): boolean {
  return (
    a.length === b.length &&
    a.every(
      ({ resources, restartPolicy }, i) =>
        resources === b[i]?.resources && restartPolicy === b[i]?.restartPolicy
    )
  )
}

/** A spec with the same requests and limits, which is this one if none has been seen. */
export function earlierWithSameResources(spec: PodSpec): PodSpec {
  const resources = spec.containers[0]?.resources
  if (!resources) return spec
  const first = firstWith.get(resources)
  if (!first) firstWith.set(resources, spec)
  const isSame =
    first &&
    first.resources === spec.resources &&
    first.overhead === spec.overhead &&
    sameContainers(first.containers, spec.containers) &&
    sameContainers(first.initContainers, spec.initContainers)
  return isSame ? first : spec
}
