import { createReadStream } from 'node:fs'
import { readdir, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { fragmentsOf, splitterFor } from './documents.ts'
import { decoderFor } from './encoding.ts'
import type { Fragment } from './fragment.ts'
import { LIMITS, refusal, TOO_LONG } from './limits.ts'

/** An input up to this long is read whole, so that a second syntax can be tried on it. */
const WHOLE_BYTES = 4 * 2 ** 20
const CHUNK_BYTES = 2 ** 18

const CAUSES = new Map([
  ['ENOENT', 'no such file.'],
  ['ENOTDIR', 'no such file.'],
  ['EACCES', 'you may not read this file.']
])

export interface Source {
  readonly name: string
  open(): AsyncIterable<Uint8Array>
}

/** Words a failure of the file system, and lets any other through. */
export function rethrowFor(name: string, error: unknown): never {
  if (!(error instanceof Error) || !('syscall' in error) || !('code' in error)) throw error
  throw refusal(name, CAUSES.get(String(error.code)) ?? `could not be read: ${error.message}`)
}

/** As kubectl does, a folder stands for the JSON and YAML files directly in it. */
export async function sourcesAt(path: string): Promise<Source[]> {
  if (path === '-') return [{ name: 'standard input', open: () => process.stdin }]
  const found = await stat(path)
  if (found.size > LIMITS.inputBytes) throw refusal(path, TOO_LONG)
  if (!found.isDirectory()) {
    return [{ name: path, open: () => createReadStream(path, { highWaterMark: CHUNK_BYTES }) }]
  }
  const files = (await readdir(path, { withFileTypes: true }))
    .filter((file) => !file.isDirectory() && /\.(json|ya?ml)$/i.test(file.name))
    .map((file) => join(path, file.name))
  if (files.length === 0) throw refusal(path, 'this folder has no .json, .yaml or .yml file.')
  return (await Promise.all(files.sort().map(sourcesAt))).flat()
}

export async function* fragmentsIn(source: Source): AsyncGenerator<Fragment> {
  const { name } = source
  const start: Uint8Array[] = []
  let push: ((bytes?: Uint8Array) => Fragment[]) | undefined
  let length = 0
  for await (const chunk of source.open()) {
    length += chunk.length
    if (length > LIMITS.inputBytes) throw refusal(name, TOO_LONG)
    if (push) yield* push(chunk)
    else if (start.push(chunk) && length > WHOLE_BYTES) {
      push = streamFrom(Buffer.concat(start), name)
      for (const held of start.splice(0)) yield* push(held)
    }
  }
  const whole = Buffer.concat(start)
  yield* push ? push() : fragmentsOf(decoderFor(whole, name).decode(whole), name)
}

/** Takes bytes, or nothing at the end, and gives the fragments that they complete. */
function streamFrom(start: Uint8Array, name: string): (bytes?: Uint8Array) => Fragment[] {
  const splitter = splitterFor(decoderFor(start, name).decode(start), name)
  const decoder = decoderFor(start, name)
  return (bytes) =>
    bytes ? splitter.push(decoder.decode(bytes, { stream: true })) : splitter.end()
}
