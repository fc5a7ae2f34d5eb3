// Answers of the API server. Each throws when its bytes are not what they should be.
import { PbfReader } from 'pbf'
import { integer, message, one, text, WITH_LENGTH } from './decoders.ts'
import { pod } from './pod.ts'

export const PROTOBUF = 'application/vnd.kubernetes.protobuf'

/** An answer is this mark and an envelope, of which one field is the content. */
const MARK = Buffer.from('k8s\0')
const CONTENT = 2
const [LIST_METADATA, LIST_ITEM] = [1, 2]
/** A field's number and its length. */
const LONGEST_HEAD = 11

const listMeta = message({
  resourceVersion: one(2, text),
  continue: one(3, text),
  remainingItemCount: one(4, integer)
})

const status = message({
  message: one(3, text),
  details: one(5, message({ retryAfterSeconds: one(5, integer) }))
})
const statusEnvelope = message({ content: one(CONTENT, status) })

function afterMark(body: Buffer): PbfReader {
  if (!MARK.equals(body.subarray(0, MARK.length)))
    throw new RangeError('This is not the protobuf of Kubernetes.')
  return new PbfReader(body.subarray(MARK.length))
}

/** Every field of an envelope or a list comes with its length. */
function fieldNumber(reader: PbfReader): number {
  const tag = reader.readVarint()
  if ((tag & 7) !== WITH_LENGTH) throw new RangeError('This is not a list.')
  return tag >>> 3
}

export function decodeStatus(body: Buffer): unknown {
  const reader = afterMark(body)
  return statusEnvelope(reader, reader.length).content
}

/** Takes a list of pods in chunks. */
export class PodListDecoder {
  /** Known as soon as it has arrived, which is before the items. */
  metadata?: object
  /** Its start holds what has not been decoded. One buffer spares the collector many. */
  #held = Buffer.alloc(0)
  #length = 0
  /** The bytes of the content that are still to decode, once it has begun. */
  #left?: number

  push(chunk: Buffer): unknown[] {
    if (this.#length + chunk.length > this.#held.length)
      this.#held = Buffer.concat([this.#held], 2 * (this.#length + chunk.length))
    this.#length += chunk.copy(this.#held, this.#length)
    return this.#decode(LONGEST_HEAD)
  }

  /** The remaining items. */
  end(): unknown[] {
    const items = this.#decode(1)
    if (this.#left !== 0 || !this.metadata) throw new RangeError('A list is cut short.')
    return items
  }

  /** Begins no field with fewer than `least` bytes at hand. */
  #decode(least: number): unknown[] {
    const bytes = this.#held.subarray(0, this.#length)
    const items: unknown[] = []
    let done = this.#left === undefined ? this.#openEnvelope(bytes, least) : 0
    const reader = new PbfReader(bytes)
    while (this.#left !== undefined && this.#left > 0 && bytes.length - done >= least) {
      reader.pos = done
      const number = fieldNumber(reader)
      const end = reader.readVarint() + reader.pos
      if (end > bytes.length) break
      if (number === LIST_METADATA) this.metadata = listMeta(reader, end)
      if (number === LIST_ITEM) items.push(pod(reader, end))
      this.#left -= end - done
      done = end
    }
    if (done > 0) this.#length = bytes.copy(this.#held, 0, done)
    return items
  }

  /** Gives where the content begins, or 0 while that has not come. */
  #openEnvelope(bytes: Buffer, least: number): number {
    if (bytes.length < MARK.length) return 0
    const reader = afterMark(bytes)
    while (reader.length - reader.pos >= least) {
      const number = fieldNumber(reader)
      const length = reader.readVarint()
      if (number === CONTENT) {
        this.#left = length
        return MARK.length + reader.pos
      }
      reader.pos += length
    }
    return 0
  }
}
