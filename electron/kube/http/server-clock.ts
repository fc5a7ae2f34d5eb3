/**
 * The server's clock minus ours, from Date headers. A header has whole seconds, so each answer
 * only bounds the offset, and the bounds of many answers narrow it.
 */
export class ServerClock {
  #least = -Infinity
  #most = Infinity

  observe(date: string | undefined, sentAt: number, answeredAt: number): void {
    const second = Date.parse(date ?? '')
    if (Number.isNaN(second)) return
    const least = second - answeredAt
    const most = second + 1000 - sentAt
    const clockWasSet = least > this.#most || most < this.#least
    this.#least = clockWasSet ? least : Math.max(least, this.#least)
    this.#most = clockWasSet ? most : Math.min(most, this.#most)
  }

  /** Zero for as long as the clocks may agree. */
  get offset(): number {
    if (this.#least <= 0 && this.#most >= 0) return 0
    return Math.round((this.#least + this.#most) / 2)
  }
}
