import { setImmediate } from 'node:timers/promises'
import type { ApiClient, Body } from '../http/client.ts'
import { garbled } from '../http/diagnose.ts'
import { PodListDecoder } from '../protobuf/answers.ts'
import { ListParser, type ListMeta } from './json.ts'

export interface ListCall {
  readonly path: string
  readonly fieldSelector?: string
  /** Items in the first page, and the most in later ones. Without it, the list comes in one piece. */
  readonly pageSizes?: readonly [first: number, most: number]
  /** A server may send JSON all the same. */
  readonly podsAsProtobuf?: boolean
  readonly signal: AbortSignal
  /** `expected` is the size of the whole list, where the server tells. */
  readonly onItems: (items: unknown[], expected: number | undefined) => void
}

/** Some of a page's items, and its metadata once that has arrived. */
interface Slice {
  readonly items: unknown[]
  readonly metadata: ListMeta | undefined
}

// The most that is parsed before timers and other streams get a turn.
const TEXT_A_SLICE = 512 * 1024

async function* jsonSlices(chunks: AsyncIterable<string>, call: ListCall): AsyncGenerator<Slice> {
  const parser = new ListParser()
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += TEXT_A_SLICE) {
      yield { items: parser.push(chunk.slice(at, at + TEXT_A_SLICE)), metadata: parser.metadata }
    }
  }
  const items = parser.end()
  call.signal.throwIfAborted()
  if (!items) throw garbled(call.path)
  yield { items, metadata: parser.metadata }
}

async function* protobufSlices(
  chunks: AsyncIterable<Buffer>,
  call: ListCall
): AsyncGenerator<Slice> {
  const decoder = new PodListDecoder()
  const slice = (decode: () => unknown[]): Slice => {
    try {
      return { items: decode(), metadata: decoder.metadata }
    } catch {
      call.signal.throwIfAborted()
      throw garbled(call.path)
    }
  }
  for await (const chunk of chunks) yield slice(() => decoder.push(chunk))
  yield slice(() => decoder.end())
}

/** Every cluster holds two pages in memory while it lists, so a short list gets short pages. */
const PAGES_A_LIST = 16

function laterPageSize([first, most]: readonly [number, number], expected = Infinity): number {
  return Math.min(most, Math.max(first, Math.ceil(expected / PAGES_A_LIST)))
}

/** Reads every page, asking for the next while parsing this one. Gives the resourceVersion. */
export async function listPages(client: ApiClient, call: ListCall): Promise<string> {
  const { path, fieldSelector, pageSizes, podsAsProtobuf, onItems } = call
  const done = new AbortController()
  const signal = AbortSignal.any([call.signal, done.signal])
  let expected: number | undefined
  const ask = (token?: string): Promise<Body> => {
    const limit = pageSizes && (token ? laterPageSize(pageSizes, expected) : pageSizes[0])
    const query = { limit, continue: token, fieldSelector }
    const page = podsAsProtobuf
      ? client.openPreferringProtobuf({ path, query, signal })
      : client.open({ path, query, signal })
    // Its failure is met when its turn comes.
    page.catch(() => undefined)
    return page
  }
  try {
    for (let page = ask(), first = true; ; first = false) {
      const body = await page
      const slices =
        'protobuf' in body ? protobufSlices(body.protobuf, call) : jsonSlices(body, call)
      let next: typeof page | undefined
      let resourceVersion = ''
      for await (const { items, metadata = {} } of slices) {
        const { continue: token, remainingItemCount } = metadata
        resourceVersion = metadata.resourceVersion ?? ''
        if (first && remainingItemCount) expected = (pageSizes?.[0] ?? 0) + remainingItemCount
        if (token) next ??= ask(token)
        onItems(items, expected)
        await setImmediate()
        signal.throwIfAborted()
      }
      if (!next) return resourceVersion
      page = next
    }
  } finally {
    done.abort()
  }
}
