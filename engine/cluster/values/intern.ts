// Replicas repeat the same spec, labels and owner. Sharing one object among them is what lets
// 150,000 pods fit in memory, and lets the engine cache its work by identity.
import { quickHash } from './hash.ts'
import { Recent } from './recent.ts'
import { sameValue } from './same.ts'
import { withPartsOf } from './shared-parts.ts'

/** Where no two pods share a spec, keeping every text would take a quarter of all memory. */
const MOST_TEXTS = 30_000
/** A hash of this many bits is stored in place, and a longer one in an object. */
const HASH_MASK = 2 ** 30 - 1
/** Specs, labels and owners come in turn, and each is most like the last of its sort. */
const SORTS = 61

class Given {
  constructor(value: object) {
    return value
  }
}

/**
 * Adds a private field to a plain value, which no copy, comparison or JSON sees. A WeakMap of this
 * many keys is slow to fill and to collect.
 */
class Interned extends Given {
  #text: string | undefined

  static has(value: object): value is Interned {
    return #text in value
  }

  static textOf(value: object): string | undefined {
    return #text in value ? value.#text : undefined
  }

  static setText(value: Interned, text: string | undefined): void {
    value.#text = text
  }
}

class Known extends WeakRef<Interned> {
  /** Of the same hash. */
  next: Known | undefined
}

const byHash = new Map<number, Known>()
const byText = new Recent<string, Interned>(
  MOST_TEXTS,
  () => 1,
  (value) => Interned.setText(value, undefined)
)
const lastOfSort: unknown[] = []

function living(known: Known | undefined): Known | undefined {
  if (!known) return undefined
  known.next = living(known.next)
  return known.deref() ? known : known.next
}

const forgetter = new FinalizationRegistry<number>((hash) => {
  const alive = living(byHash.get(hash))
  if (alive) byHash.set(hash, alive)
  else byHash.delete(hash)
})

function foundOrMade(json: string): Interned {
  const hash = quickHash(json) & HASH_MASK
  const first = byHash.get(hash)
  for (let known = first; known; known = known.next) {
    const value = known.deref()
    if (value && JSON.stringify(value) === json) return value
  }
  const sort = quickHash(json.slice(0, 5)) % SORTS
  const value = new Interned(withPartsOf(lastOfSort[sort], JSON.parse(json) as object))
  lastOfSort[sort] = value
  const made = new Known(value)
  made.next = first
  byHash.set(hash, made)
  forgetter.register(value, hash)
  return value
}

/** The shared value that this JSON text of an object or array spells. */
export function internJson<T extends object>(json: string): T {
  let value = byText.get(json)
  if (!value) {
    byText.set(json, (value = foundOrMade(json)))
    Interned.setText(value, json)
  }
  return value as object as T
}

export function intern<T extends object>(value: T): T {
  return isInterned(value) ? value : internJson(JSON.stringify(value))
}

/** As `intern`, for one field of listed objects. Replicas come in a row, and comparing is quicker. */
export function internerOfRuns<T extends object>(): (value: T) => T {
  let last: T | undefined
  return (value) => (last && sameValue(value, last) ? last : (last = intern(value)))
}

/** `JSON.stringify`, at no cost for a value that was interned lately. */
export function jsonOf(value: object): string {
  return Interned.textOf(value) ?? JSON.stringify(value)
}

export function isInterned(value: object): boolean {
  return Interned.has(value)
}
