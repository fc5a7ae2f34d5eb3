// The stand-in does its own sums, so that a mistake in the engine cannot hide in the lab as well.
import type { Raw } from '../api.ts'
import { isSidecar } from './statuses.ts'

export interface Shortage {
  readonly resource: string
  readonly requested: number
  readonly used: number
  readonly capacity: number
}

/** Of a quantity as the API server writes it: cpu in millicores, the rest in base units. */
export function amountOf(resource: string, quantity = '0'): number {
  const [, digits, prefix, binary] = /^(.+?)([mkKMGTP]?)(i?)$/.exec(quantity)!
  const power = prefix === 'm' ? -1 : ['', 'K', 'M', 'G', 'T', 'P'].indexOf(prefix.toUpperCase())
  const scale = (binary ? 1024 : 1000) ** (power + (resource === 'cpu' ? 1 : 0))
  return Math.ceil(Number(digits) * scale)
}

function requestOf({ spec }: Raw, resource: string): number {
  if (resource === 'pods') return 1
  const of = (holder: Raw) => amountOf(resource, holder.resources?.requests?.[resource])
  let sidecars = 0
  let initPeak = 0
  for (const container of spec.initContainers ?? []) {
    if (isSidecar(container)) sidecars += of(container)
    else initPeak = Math.max(initPeak, sidecars + of(container))
  }
  const running = spec.containers.reduce((sum: number, each: Raw) => sum + of(each), sidecars)
  return (of(spec) || Math.max(running, initPeak)) + amountOf(resource, spec.overhead?.[resource])
}

/** The first resource that `pod` would overdraw beside the pods already admitted. */
export function shortageOf(pod: Raw, node: Raw, admitted: readonly Raw[]): Shortage | undefined {
  const named = pod.spec.containers.flatMap((each: Raw) =>
    Object.keys(each.resources.requests ?? {})
  )
  for (const resource of new Set<string>(['pods', 'cpu', 'memory', ...named])) {
    const requested = requestOf(pod, resource)
    if (requested === 0) continue
    const used = admitted.reduce((sum, other) => sum + requestOf(other, resource), 0)
    const capacity = amountOf(resource, node.status.allocatable?.[resource])
    if (used + requested > capacity) return { resource, requested, used, capacity }
  }
}
