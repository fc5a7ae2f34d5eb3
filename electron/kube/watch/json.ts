// Parses what the API server streams, one object at a time, so that no page is ever whole in
// memory. Where an object ends is guessed with a fast search and proved by parsing it: a quote
// inside a JSON string is escaped, so the marks searched for cannot be in one.

const MANAGED_FIELDS = ',"managedFields":[{"manager"'
const END_OF_METADATA = '}]},"'
const ITEMS = '"items":['
const LONGEST_HEAD = 64 * 1024
/** An item that holds more look-alikes of its own start than this is left for the end. */
const MOST_WRONG_GUESSES = 32

function tryParse(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

/** Skips `managedFields`, which is often half of the text and the slowest half to parse. */
export function parseObject(text: string): unknown {
  const start = text.indexOf(MANAGED_FIELDS)
  const end = start < 0 ? -1 : text.indexOf(END_OF_METADATA, start)
  if (end < 0) return tryParse(text)
  return tryParse(text.slice(0, start) + text.slice(end + 2)) ?? tryParse(text)
}

export interface ListMeta {
  readonly resourceVersion?: string
  readonly continue?: string
  readonly remainingItemCount?: number
}

interface List {
  readonly metadata?: ListMeta
  readonly items?: unknown
}

/** Takes a list's JSON in chunks. A layout other than the API server's is parsed at the end. */
export class ListParser {
  /** Known as soon as it has arrived, which is normally before the items. */
  metadata?: ListMeta
  #pending = ''
  /** The text before the first item, once it has been cut off. */
  #head?: string
  #separator?: string
  #searchFrom = 0
  #wrongGuesses = 0

  push(chunk: string): unknown[] {
    this.#pending += chunk
    if (this.#head === undefined) this.#readHead()
    if (this.#head === undefined || this.#wrongGuesses > MOST_WRONG_GUESSES) return []
    this.#separator ??= /^\{"\w+":/.exec(this.#pending)?.[0].replace('{', '},{')
    return this.#separator ? this.#readItems(this.#separator) : []
  }

  /** The remaining items, or undefined when the text was not a whole list. */
  end(): unknown[] | undefined {
    const list = tryParse((this.#head ?? '') + this.#pending) as List | null | undefined
    if (!list?.metadata || !(Array.isArray(list.items) || list.items === null)) return undefined
    this.metadata = list.metadata
    return list.items ?? []
  }

  #readHead(): void {
    if (this.#searchFrom > LONGEST_HEAD) return
    const at = this.#pending.indexOf(ITEMS)
    const head = this.#pending.slice(0, at + ITEMS.length)
    const list = at < 0 ? undefined : (tryParse(`${head}]}`) as List | undefined)
    this.#searchFrom = list ? 0 : this.#pending.length
    if (!list) return
    this.metadata = list.metadata
    this.#head = head
    this.#pending = this.#pending.slice(head.length)
  }

  #readItems(separator: string): unknown[] {
    const text = this.#pending
    const items: unknown[] = []
    let start = 0
    let at = text.indexOf(separator, this.#searchFrom)
    while (at >= 0 && this.#wrongGuesses <= MOST_WRONG_GUESSES) {
      const item = parseObject(text.slice(start, at + 1))
      this.#wrongGuesses = item === undefined ? this.#wrongGuesses + 1 : 0
      if (item !== undefined) {
        items.push(item)
        start = at + 2
      }
      at = text.indexOf(separator, at + 1)
    }
    this.#pending = text.slice(start)
    this.#searchFrom = Math.max(0, this.#pending.length - separator.length + 1)
    return items
  }
}

/** Takes a watch's text in chunks, and gives its whole lines. */
export class LineSplitter {
  /** The start of a line whose end has not come. */
  rest = ''

  push(chunk: string): string[] {
    const lines = chunk.split('\n')
    lines[0] = this.rest + (lines[0] ?? '')
    this.rest = lines.pop() ?? ''
    return lines
  }
}
