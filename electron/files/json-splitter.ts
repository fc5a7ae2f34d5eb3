import { countLineBreaks, type Fragment, type Splitter } from './fragment.ts'
import { BATCH_CHARS, LIMITS, refusal, TOO_DEEP, TOO_LARGE } from './limits.ts'

const [QUOTE, BACKSLASH, COMMA, SPACE, BYTE_ORDER_MARK] = [0x22, 0x5c, 0x2c, 0x20, 0xfeff]
const [OPEN_OBJECT, CLOSE_OBJECT, OPEN_ARRAY, CLOSE_ARRAY] = [0x7b, 0x7d, 0x5b, 0x5d]
const ITEMS_KEY = /"items"\s*:\s*\[$/

/** Follows only strings and brackets; `JSON.parse` judges each fragment. */
export class JsonSplitter implements Splitter {
  readonly #name: string
  #depth = 0
  #inString = false
  #escaped = false
  /** The document up to the `[` of its items, repeated before each run of them. */
  #head = ''
  /** The depth of the list's items while inside it, else 0. */
  #itemDepth = 0
  #pending = ''
  #linesBefore = 0

  constructor(name: string) {
    this.#name = name
  }

  push(text: string): Fragment[] {
    const fragments: Fragment[] = []
    let from = 0
    for (let at = this.#inString ? this.#skipString(text, 0) + 1 : 0; at < text.length; at++) {
      const char = text.charCodeAt(at)
      if (char <= SPACE) continue
      if (char === OPEN_OBJECT || char === OPEN_ARRAY) {
        if (++this.#depth > LIMITS.depth) this.#refuse(text.slice(from, at), TOO_DEEP)
        if (char === OPEN_OBJECT || this.#depth > 2 || this.#head) continue
        this.#pending += text.slice(from, (from = at + 1))
        this.#enterList()
      } else if (this.#depth === 0) {
        if (char !== BYTE_ORDER_MARK) this.#refuse(text.slice(from, at), 'text outside the JSON.')
      } else if (char === QUOTE) {
        at = this.#skipString(text, at + 1)
      } else if (char === CLOSE_OBJECT || char === CLOSE_ARRAY) {
        if (--this.#depth < this.#itemDepth) this.#itemDepth = 0
        if (this.#depth === 0) fragments.push(this.#takeDocument(text.slice(from, (from = at + 1))))
      } else if (char === COMMA && this.#depth === this.#itemDepth) {
        if (this.#pending.length + at - from < BATCH_CHARS) continue
        fragments.push(this.#takeRun(text.slice(from, at)))
        from = at + 1
      }
    }
    this.#pending += text.slice(from)
    if (this.#pending.length > LIMITS.objectChars) this.#refuse('', TOO_LARGE)
    return fragments
  }

  end(): Fragment[] {
    if (this.#depth > 0) this.#refuse('', 'the JSON stops before it is complete. Was it cut short?')
    return []
  }

  /** The place of the closing quote, or the end of the text. */
  #skipString(text: string, start: number): number {
    let at = this.#escaped ? start + 1 : start
    for (; at < text.length; at++) {
      const char = text.charCodeAt(at)
      if (char === QUOTE) break
      if (char === BACKSLASH) at++
    }
    this.#inString = at >= text.length
    this.#escaped = at > text.length
    return at
  }

  #enterList(): void {
    if (this.#depth === 2 && !ITEMS_KEY.test(this.#pending.slice(-200))) return
    this.#itemDepth = this.#depth
    this.#head = this.#pending
    this.#pending = ''
  }

  #takeRun(last: string): Fragment {
    const items = this.#pending + last
    const fragment = this.#fragment(this.#head + items + (this.#depth === 1 ? ']' : ']}'), true)
    this.#linesBefore += countLineBreaks(items)
    return fragment
  }

  #takeDocument(last: string): Fragment {
    const fragment = this.#fragment(this.#head + this.#pending + last, false)
    this.#linesBefore += countLineBreaks(fragment.text)
    this.#head = ''
    return fragment
  }

  #fragment(text: string, continues: boolean): Fragment {
    this.#pending = ''
    // Files joined with `cat` each bring their byte-order mark.
    const clean = text.replace(/^\s+/, (space) => space.replaceAll('\ufeff', ''))
    return { format: 'json', text: clean, linesBefore: this.#linesBefore, continues }
  }

  #refuse(last: string, cause: string): never {
    const line = this.#linesBefore + countLineBreaks(this.#head + this.#pending + last) + 1
    throw refusal(`${this.#name}:${line}`, cause)
  }
}
