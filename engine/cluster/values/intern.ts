// Replicas repeat the same spec, labels and owner. Sharing one object among them is what lets
// 150,000 pods fit in memory, and lets the engine cache its work by identity.
import { quickHash } from './hash.ts'
import { Recent } from './recent.ts'
import { sameValue } from './same.ts'
import { withPartsOf } from './shared-parts.ts'
import { WeakTable } from './weak-table.ts'

/** Where no two pods share a spec, keeping every text would take a quarter of all memory. */
const MOST_TEXTS = 30_000
/** Specs, labels and owners come in turn, and each is most like the last of its sort. */
const SORTS = 61

/** A subclass's fields go on the object that this is given. */
// eslint-disable-next-line @typescript-eslint/no-extraneous-class -- its constructor is its use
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

const byHash = new WeakTable<Interned>()
const byText = new Recent<string, Interned>(
  MOST_TEXTS,
  () => 1,
  (value) => Interned.setText(value, undefined)
)
const lastOfSort: unknown[] = []

/** As `internJson`, for a caller that will not come with the same text soon. */
export function internJsonOnce(json: string): object {
  const hash = quickHash(json)
  const found = byHash.find(hash, (value) => JSON.stringify(value) === json)
  if (found) return found
  const sort = quickHash(json.slice(0, 5)) % SORTS
  const parsed: unknown = JSON.parse(json)
  if (typeof parsed !== 'object' || parsed === null)
    throw new TypeError('Only an object or an array can be shared.')
  const value = new Interned(withPartsOf(lastOfSort[sort], parsed))
  byHash.add(hash, (lastOfSort[sort] = value))
  return value
}

/** The shared value that this JSON text of an object or array spells. */
export function internJson<T extends object>(json: string): T {
  let value = byText.get(json)
  if (!value) {
    byText.set(json, (value = internJsonOnce(json) as Interned))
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

/** `JSON.stringify`, at no cost for an interned value whose text was needed lately. */
export function jsonOf(value: object): string {
  const kept = Interned.textOf(value)
  if (kept !== undefined) return kept
  const json = JSON.stringify(value)
  if (isInterned(value)) internJson(json)
  return json
}

export function isInterned(value: object | null): boolean {
  return value !== null && Interned.has(value)
}
