import type { ClusterObject, Time } from '../../engine/cluster/kinds/index.ts'
import { internJsonOnce } from '../../engine/cluster/values/intern.ts'
import { Recent } from '../../engine/cluster/values/recent.ts'
import { malformed } from '../file/errors.ts'
import { ByteReader } from './bytes.ts'
import { verifyCheck } from './check.ts'
import { columnsText, unpackUid, type Identity } from './identity.ts'
import { Hole, HOLES, MAX_TEMPLATE_DEPTH, Slot } from './slots.ts'

export type Decoded = [listed: boolean, clusterAt: Time, object: ClusterObject]

/** One body as it is being read. `seconds` and `decimal` are the last of their sort. */
interface Reading {
  readonly bytes: ByteReader
  readonly identity: Identity
  readonly entry: (id: number) => unknown
  /** An entry whose holes tell how many slots follow. */
  readonly pattern: (id: number) => unknown
  seconds: number
  decimal: number
}

/** Reads the value of one slot, or builds one part of a template from its slots. */
type Fill = (reading: Reading) => unknown

const NOBODY: Identity = { uid: '', name: '', subject: { uid: '', namespace: '', name: '' } }

const seconds = (from: Reading): number => (from.seconds += from.bytes.signed()) * 1000
const millis = (from: Reading): number => seconds(from) + from.bytes.unsigned()

const phrase: Fill = (from) =>
  String(from.pattern(from.bytes.unsigned())).replace(HOLES, (hole) => {
    if (hole === Hole.number) return String(from.bytes.unsigned()).slice(1)
    return hole === Hole.name ? from.identity.subject.name : from.identity.subject.namespace
  })

const FILLS: Record<number, Fill> = {
  [Slot.undefined]: () => undefined,
  [Slot.integer]: (from) => from.bytes.signed(),
  [Slot.float]: (from) => from.bytes.float(),
  [Slot.seconds]: seconds,
  [Slot.millis]: millis,
  [Slot.micros]: (from) => millis(from) + from.bytes.unsigned() / 1000,
  [Slot.entry]: (from) => from.entry(from.bytes.unsigned()),
  [Slot.uuid]: (from) => unpackUid(from.bytes.bytes(16)),
  [Slot.decimal]: (from) => String((from.decimal += from.bytes.signed())),
  [Slot.phrase]: phrase,
  [Slot.uid]: (from) => from.identity.uid,
  [Slot.name]: (from) => from.identity.name,
  [Slot.subjectUid]: (from) => from.identity.subject.uid,
  [Slot.subjectNamespace]: (from) => from.identity.subject.namespace,
  [Slot.subjectName]: (from) => from.identity.subject.name
}

function compileFields(blank: Record<string, unknown>, depth: number): Fill {
  const slots: [string, Fill][] = []
  for (const [key, part] of Object.entries(blank)) {
    if (typeof part !== 'number' && typeof part !== 'object') continue
    if (part !== Slot.undefined) slots.push([key, compile(part, depth + 1)])
    blank[key] = undefined
  }
  // Each object starts as a copy of `blank`. V8 then gives them all one compact layout, and a field
  // named `__proto__` stays an ordinary field.
  return (from) => {
    const object = { ...blank }
    for (const slot of slots) object[slot[0]] = slot[1](from)
    return object
  }
}

/** Turns a template into a function, once, so that decoding a version parses no JSON. */
function compile(template: unknown, depth: number): Fill {
  if (depth > MAX_TEMPLATE_DEPTH) throw malformed('a record is nested too deeply')
  if (typeof template === 'number') {
    const fill = FILLS[template]
    if (!fill) throw malformed(`a record has the unknown slot ${template}`)
    return fill
  }
  if (typeof template !== 'object' || template === null) return () => template
  if (!Array.isArray(template)) return compileFields(template as Record<string, unknown>, depth)
  const items = template.map((item) => compile(item, depth + 1))
  return (from) => items.map((fill) => fill(from))
}

function parse<T>(read: (json: string) => T, json: string): T {
  try {
    return read(json)
  } catch {
    throw malformed('a dictionary entry is not JSON')
  }
}

interface Cached<T> {
  readonly value: T
  readonly size: number
}

const sizeOf = (_id: number, { size }: Cached<unknown>): number => size + 100

/** Dictionary ids are never reused, so what is cached here never goes stale. */
export class Decoder {
  readonly #jsonOf: (id: number) => string
  readonly #templates = new Recent<number, Cached<Fill>>(2 ** 21, sizeOf)
  /** Room for a small cluster's whole state, which is rebuilt often where history is short. */
  readonly #values = new Recent<number, Cached<unknown>>(2 ** 25, sizeOf)

  constructor(jsonOf: (id: number) => string) {
    this.#jsonOf = jsonOf
  }

  decode(body: Buffer, identity: Identity, time: Time, deleted: boolean): Decoded {
    const bytes = new ByteReader(body)
    const seconds = Math.floor(time / 1000)
    const entry = this.#value
    const reading = { bytes, identity, entry, pattern: entry, seconds, decimal: 0 }
    const decoded = this.#template(bytes.unsigned())(reading) as Decoded
    verifyCheck(body, bytes.position, () => columnsText(identity, time, deleted))
    return decoded
  }

  /** Calls `onUse` for each dictionary entry that a body refers to, so that pruning can release it. */
  visitEntries(body: Buffer, onUse: (id: number) => void): void {
    const bytes = new ByteReader(body)
    const template = bytes.unsigned()
    onUse(template)
    const pattern = (id: number): unknown => {
      onUse(id)
      return this.#value(id)
    }
    const reading = { bytes, identity: NOBODY, entry: onUse, pattern, seconds: 0, decimal: 0 }
    this.#template(template)(reading)
  }

  #template(id: number): Fill {
    const cached = this.#templates.get(id)
    if (cached) return cached.value
    const json = this.#jsonOf(id)
    const value = compile(parse(JSON.parse, json), 0)
    this.#templates.set(id, { value, size: json.length })
    return value
  }

  readonly #value = (id: number): unknown => {
    const cached = this.#values.get(id)
    if (cached) return cached.value
    const json = this.#jsonOf(id)
    const value = parse<unknown>(json.startsWith('"') ? JSON.parse : internJsonOnce, json)
    this.#values.set(id, { value, size: json.length })
    return value
  }
}
