import { LRUCache } from 'lru-cache'
import type { Change } from '../../engine/model/index.ts'
import { isInterned, jsonOf } from '../../engine/model/intern.ts'
import { ByteWriter } from './bytes.ts'
import { packUid, type Identity } from './identity.ts'
import { Hole, HOLES, MAX_TEMPLATE_DEPTH, Slot } from './slots.ts'

// Hints by field name. They bear on size alone: any value of any field comes back exactly.
const FEW_VALUES = new Set(
  'kind phase type status reason qosClass action reporter effect'.split(' ')
)
const SHARED = new Set('labels spec owner capacity allocatable images selector'.split(' '))
const SENTENCES = new Set(['message', 'replicaFailure'])

const FIRST_TIME = 1e11
const LARGEST_NUMBER = 2 ** 50
const DECIMAL = /^[1-9]\d{0,14}$/
/** Not the digits inside a name, which repeat with it. */
const NUMBERS = /(?<![\w-])\d{1,14}/g
const SHORTEST_NAME = 4

/** Turns a change into a template and the bytes of its slots: see slots.ts. */
export class Encoder {
  readonly #idOf: (json: string) => number
  readonly #slots = new ByteWriter()
  readonly #body = new ByteWriter()
  readonly #quoted = new LRUCache<string, string>({ max: 2000 })
  #identity!: Identity
  #seconds = 0
  #decimal = 0

  /** `idOf` counts one use of a dictionary entry. */
  constructor(idOf: (json: string) => number) {
    this.#idOf = idOf
  }

  /** The result is valid until the next call. `time` is the one stored beside it. */
  encode(change: Change, identity: Identity, time: number): Buffer {
    this.#identity = identity
    this.#seconds = Math.floor(time / 1000)
    this.#decimal = 0
    this.#slots.take()
    const clusterAt = this.#number(change.clusterAt)
    const template = `[${change.listed},${clusterAt},${this.#fields(change.object, 1)}]`
    this.#body.unsigned(this.#idOf(template))
    this.#body.bytes(this.#slots.take())
    return this.#body.take()
  }

  /** Writes a value's slots, and gives its part of the template. */
  #value(value: unknown, key: string, depth: number): string | number {
    if (value === undefined) return Slot.undefined
    if (typeof value === 'string') return this.#string(value, key)
    if (typeof value === 'number') return this.#number(value)
    if (typeof value !== 'object' || value === null) return JSON.stringify(value)
    if (isInterned(value) || depth >= MAX_TEMPLATE_DEPTH) return this.#entry(jsonOf(value))
    if (Array.isArray(value)) return `[${value.map((item) => this.#value(item, key, depth + 1))}]`
    return SHARED.has(key) ? this.#entry(jsonOf(value)) : this.#fields(value, depth)
  }

  #fields(object: object, depth: number): string {
    let template = ''
    for (const key in object) {
      const part = this.#value((object as Record<string, unknown>)[key], key, depth + 1)
      template += `${template ? ',' : ''}${this.#quote(key)}:${part}`
    }
    return `{${template}}`
  }

  #quote(text: string): string {
    let quoted = this.#quoted.get(text)
    if (quoted === undefined) this.#quoted.set(text, (quoted = JSON.stringify(text)))
    return quoted
  }

  #entry(json: string): number {
    this.#slots.unsigned(this.#idOf(json))
    return Slot.entry
  }

  #string(text: string, key: string): string | number {
    if (text === '' || FEW_VALUES.has(key)) return this.#quote(text)
    const { uid, name, subject } = this.#identity
    if (text === uid) return Slot.uid
    if (text === name) return Slot.name
    if (text === subject.uid) return Slot.subjectUid
    if (text === subject.namespace) return Slot.subjectNamespace
    if (text === subject.name) return Slot.subjectName
    if (SENTENCES.has(key) && text.search(HOLES) < 0) return this.#phrase(text)
    if (DECIMAL.test(text)) {
      this.#slots.signed(Number(text) - this.#decimal)
      this.#decimal = Number(text)
      return Slot.decimal
    }
    const packed = text.length === 36 ? packUid(text) : text
    if (typeof packed === 'string') return this.#entry(JSON.stringify(text))
    this.#slots.bytes(packed)
    return Slot.uuid
  }

  /** "Pulled in 1.2s" and "Successfully assigned shop/web-0" differ from their kin in little. */
  #phrase(text: string): number {
    const { name, namespace } = this.#identity.subject
    const numbers: number[] = []
    const withHole = (whole: string, part: string, hole: string): string =>
      part.length < SHORTEST_NAME || part.search(HOLES) >= 0 ? whole : whole.replaceAll(part, hole)
    const pattern = withHole(withHole(text, name, Hole.name), namespace, Hole.namespace).replace(
      NUMBERS,
      (digits) => {
        // The leading 1 keeps leading zeros.
        numbers.push(Number(`1${digits}`))
        return Hole.number
      }
    )
    this.#entry(JSON.stringify(pattern))
    for (const number of numbers) this.#slots.unsigned(number)
    return Slot.phrase
  }

  #number(value: number): number {
    if (Math.abs(value) < LARGEST_NUMBER && !Object.is(value, -0)) {
      const millis = Math.floor(value)
      const micros = Math.round((value - millis) * 1000)
      if (value >= FIRST_TIME && millis + micros / 1000 === value) return this.#time(millis, micros)
      if (millis === value) {
        this.#slots.signed(value)
        return Slot.integer
      }
    }
    this.#slots.float(value)
    return Slot.float
  }

  #time(millis: number, micros: number): number {
    const seconds = Math.floor(millis / 1000)
    this.#slots.signed(seconds - this.#seconds)
    this.#seconds = seconds
    if (micros === 0 && millis % 1000 === 0) return Slot.seconds
    this.#slots.unsigned(millis % 1000)
    if (micros === 0) return Slot.millis
    this.#slots.unsigned(micros)
    return Slot.micros
  }
}
