/**
 * A cache with a limit on its total weight. Entries go into a young Map. When that holds half of
 * the limit it becomes the old one, and the old one is dropped. An exact order of use, as lru-cache
 * keeps, took a tenth of the time of recording.
 */
export class Recent<Key, Value> {
  #half: number
  readonly #weigh: (key: Key, value: Value) => number
  readonly #onDrop: ((value: Value) => void) | undefined
  #young = new Map<Key, Value>()
  #old = new Map<Key, Value>()
  #weight = 0

  constructor(
    maxWeight: number,
    weigh: (key: Key, value: Value) => number,
    onDrop?: (value: Value) => void
  ) {
    this.#onDrop = onDrop
    this.#half = maxWeight / 2
    this.#weigh = weigh
  }

  setLimit(maxWeight: number): void {
    this.#half = maxWeight / 2
  }

  get(key: Key): Value | undefined {
    const young = this.#young.get(key)
    if (young !== undefined) return young
    const old = this.#old.get(key)
    if (old === undefined) return undefined
    this.#old.delete(key)
    this.set(key, old)
    return old
  }

  set(key: Key, value: Value): void {
    if (this.#weight > this.#half) {
      if (this.#onDrop) for (const each of this.#old.values()) this.#onDrop(each)
      this.#old = this.#young
      this.#young = new Map()
      this.#weight = 0
    }
    this.#young.set(key, value)
    this.#weight += this.#weigh(key, value)
  }

  delete(key: Key): void {
    this.#young.delete(key)
    this.#old.delete(key)
  }
}
