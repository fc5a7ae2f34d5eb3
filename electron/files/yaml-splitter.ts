import { countLineBreaks, type Fragment, type Splitter } from './fragment.ts'
import { BATCH_CHARS, LIMITS, refusal, TOO_LARGE } from './limits.ts'

const DOCUMENT_START = /^---(\s|$)/
const ITEMS_KEY = /^items:\s*$/
const ITEM_START = /^ *-(?=\s)/
const TOP_LEVEL_KEY = /^[^\s#-]/
const NO_CONTENT = /^(\s*(#|$)|%)/
const ANCHOR = /^ *(- +)*([\w./-]+: +)?&[\w-]+/m

/** Cuts at `---`, and between the items of a long list as kubectl lays one out. */
export class YamlSplitter implements Splitter {
  readonly #name: string
  #partialLine = ''
  /** The document up to its `items:` line, repeated before each run of items. */
  #head = ''
  #pending = ''
  #linesBefore = 0
  #firstLine: string | undefined
  #inItems = false
  /** The indentation and dash that begin an item. */
  #itemStart: string | undefined

  constructor(name: string) {
    this.#name = name
  }

  push(text: string): Fragment[] {
    const fragments: Fragment[] = []
    let from = 0
    for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', from)) {
      this.#addLine(this.#partialLine + text.slice(from, (from = end + 1)), fragments)
      this.#partialLine = ''
    }
    this.#partialLine += text.slice(from)
    if (this.#pending.length + this.#partialLine.length > LIMITS.objectChars) {
      throw refusal(`${this.#name}:${this.#linesBefore + 1}`, TOO_LARGE)
    }
    return fragments
  }

  end(): Fragment[] {
    const fragments: Fragment[] = []
    this.#addLine(this.#partialLine, fragments)
    return [...fragments, this.#takeDocument()]
  }

  #addLine(raw: string, fragments: Fragment[]): void {
    const line = raw.startsWith('\ufeff') ? raw.slice(1) : raw
    if (this.#beginsDocument(line)) fragments.push(this.#takeDocument())
    if (this.#firstLine === undefined && !NO_CONTENT.test(line)) this.#firstLine = line
    if (this.#inItems && TOP_LEVEL_KEY.test(line)) this.#inItems = false
    if (this.#inItems && this.#endsRun(line)) fragments.push(this.#takeRun())
    this.#pending += line
    if (!this.#head && ITEMS_KEY.test(line)) {
      this.#head = this.#pending
      this.#pending = ''
      this.#inItems = true
    }
  }

  #beginsDocument(line: string): boolean {
    if (this.#firstLine === undefined) return false
    // `kubectl get … -o yaml >> file` appends a whole list with no `---` before it.
    const appended = line.startsWith('apiVersion:') && this.#firstLine.startsWith('apiVersion:')
    return appended || DOCUMENT_START.test(line)
  }

  #endsRun(line: string): boolean {
    this.#itemStart ??= ITEM_START.exec(line)?.[0]
    if (this.#pending.length < BATCH_CHARS || ITEM_START.exec(line)?.[0] !== this.#itemStart) {
      return false
    }
    // A later item may refer to an anchor, so such a list is parsed whole.
    this.#inItems = this.#itemStart !== undefined && !ANCHOR.test(this.#pending)
    return this.#inItems
  }

  #takeRun(): Fragment {
    const [text, linesBefore] = [this.#head + this.#pending, this.#linesBefore]
    this.#linesBefore += countLineBreaks(this.#pending)
    this.#pending = ''
    return { format: 'yaml', text, linesBefore, continues: true }
  }

  #takeDocument(): Fragment {
    const fragment = { ...this.#takeRun(), continues: false }
    this.#linesBefore += countLineBreaks(this.#head)
    this.#head = ''
    this.#inItems = false
    this.#firstLine = this.#itemStart = undefined
    return fragment
  }
}
