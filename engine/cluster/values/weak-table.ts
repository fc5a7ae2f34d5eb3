/** A hash of this many bits is stored in place, and a longer one in an object. */
const HASH_MASK = 2 ** 30 - 1
/** Being told of a value's end costs as much as its entry, so a few values stand for the rest. */
const ONE_IN = 61
/** This keeps the dead entries to about a quarter. */
const LOOKS_AN_END = 4 * ONE_IN

class Entry<T extends object> extends WeakRef<T> {
  /** Of the same hash. */
  next: Entry<T> | undefined
}

function living<T extends object>(entry: Entry<T> | undefined): Entry<T> | undefined {
  if (!entry) return undefined
  entry.next = living(entry.next)
  return entry.deref() ? entry : entry.next
}

/** Values by their hash, for as long as something else holds them. */
export class WeakTable<T extends object> {
  readonly #byHash = new Map<number, Entry<T>>()
  readonly #ends = new FinalizationRegistry<void>(() => this.#dropSomeDead())
  #looking: MapIterator<[number, Entry<T>]> | undefined
  #added = 0

  get size(): number {
    return this.#byHash.size
  }

  find(hash: number, isWanted: (value: T) => boolean): T | undefined {
    for (let entry = this.#byHash.get(hash & HASH_MASK); entry; entry = entry.next) {
      const value = entry.deref()
      if (value && isWanted(value)) return value
    }
    return undefined
  }

  add(hash: number, value: T): void {
    const entry = new Entry(value)
    entry.next = living(this.#byHash.get(hash & HASH_MASK))
    this.#byHash.set(hash & HASH_MASK, entry)
    if (++this.#added % ONE_IN === 0) this.#ends.register(value)
  }

  #dropSomeDead(): void {
    for (let looks = 0; looks < LOOKS_AN_END; looks++) {
      const { done, value } = (this.#looking ??= this.#byHash.entries()).next()
      if (done) return void (this.#looking = undefined)
      const [hash, first] = value
      const alive = living(first)
      if (alive) this.#byHash.set(hash, alive)
      else this.#byHash.delete(hash)
    }
  }
}
