import { createHash } from 'node:crypto'

/** Seeded random choices: the same seed gives the same ones on every machine. */
export class Dice {
  #block: Buffer
  #offset = 0

  constructor(seed: string | number) {
    this.#block = createHash('sha512').update(String(seed)).digest()
  }

  fraction(): number {
    if (this.#offset === this.#block.length) {
      this.#block = createHash('sha512').update(this.#block).digest()
      this.#offset = 0
    }
    return this.#block.readUInt32BE((this.#offset += 4) - 4) / 2 ** 32
  }

  /** Both ends included. */
  between(low: number, high: number): number {
    return low + Math.floor(this.fraction() * (high - low + 1))
  }

  chance(probability: number): boolean {
    return this.fraction() < probability
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.between(0, choices.length - 1)]!
  }

  maybe<T>(probability: number, make: () => T): T | undefined {
    return this.chance(probability) ? make() : undefined
  }

  several<T>(low: number, high: number, make: (position: number) => T): T[] {
    return Array.from({ length: this.between(low, high) }, (_, position) => make(position))
  }

  /** Distinct choices, in random order. */
  some<T>(choices: readonly T[], low: number, high: number): T[] {
    const shuffled = choices.map((choice) => ({ choice, order: this.fraction() }))
    shuffled.sort((a, b) => a.order - b.order)
    return shuffled.slice(0, this.between(low, high)).map(({ choice }) => choice)
  }
}
