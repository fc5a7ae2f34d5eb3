// An answer's body, as text in chunks or as bytes in one piece.
import { pipeline, type Readable } from 'node:stream'
import { StringDecoder } from 'node:string_decoder'
import { promisify } from 'node:util'
import { createGunzip, gunzip } from 'node:zlib'
import { KubeFailure } from '../contract/failure.ts'
import { networkFailure, silence } from './diagnose.ts'
import { CUT, type Answer } from './transport.ts'

export interface Reading {
  readonly host: string
  /** How long the body may be silent. Asked again after each chunk. */
  readonly patience: () => number
  readonly onHeard: () => void
  /** Told of bytes as they crossed the network. */
  readonly onBytes: (count: number) => void
}

/** Each chunk that is unpacked is a trip to another thread and back, so they are large. */
const [SMALLEST_CHUNK, LARGEST_CHUNK] = [64 * 1024, 64 * 1024 * 1024]

const isPacked = ({ headers }: Answer): boolean => headers['content-encoding'] === 'gzip'

async function* chunksOf(
  { body, wasCut }: Answer,
  unpacks: boolean,
  { host, patience, onHeard, onBytes }: Reading
): AsyncGenerator<Buffer> {
  const unpacker = unpacks ? createGunzip({ chunkSize: SMALLEST_CHUNK }) : undefined
  const source: Readable = unpacker ? pipeline(body, unpacker, () => undefined) : body
  const wait = (): NodeJS.Timeout => {
    const since = Date.now()
    return setTimeout(() => source.destroy(silence(host, since)), patience())
  }
  let timer = wait()
  try {
    for await (const chunk of source as AsyncIterable<Buffer>) {
      clearTimeout(timer)
      onHeard()
      if (!unpacker) onBytes(chunk.length)
      yield chunk
      timer = wait()
    }
    if (wasCut()) throw CUT
  } catch (error) {
    throw error instanceof KubeFailure ? error : networkFailure(error, host)
  } finally {
    clearTimeout(timer)
    onBytes(unpacker?.bytesWritten ?? 0)
  }
}

export async function* textOf(answer: Answer, reading: Reading): AsyncGenerator<string> {
  const decoder = new StringDecoder()
  for await (const chunk of chunksOf(answer, isPacked(answer), reading)) yield decoder.write(chunk)
}

export async function bytesOf(answer: Answer, reading: Reading): Promise<Buffer> {
  // `buffer` of `node:stream/consumers` copies everything twice more, by way of a Blob.
  const chunks = []
  for await (const chunk of chunksOf(answer, false, reading)) chunks.push(chunk)
  const sent = Buffer.concat(chunks)
  if (!isPacked(answer)) return sent
  try {
    // gzip ends with the unpacked size. One chunk that holds it all is never copied.
    const chunkSize = Math.min(LARGEST_CHUNK, SMALLEST_CHUNK + sent.readUInt32LE(sent.length - 4))
    return await promisify(gunzip)(sent, { chunkSize })
  } catch (error) {
    throw networkFailure(error, reading.host)
  }
}
