// Reads the API server's protobuf into the shape of its JSON. A field that is not named is skipped.
import type { PbfReader } from 'pbf'

export type Decoder = (reader: PbfReader) => unknown

const REMEMBERED = 6

type Decoded = Record<string, unknown>

export interface Field {
  readonly number: number
  readonly read: (reader: PbfReader, into: Decoded, name: string) => void
}

/**
 * Replicas are listed together and repeat most of their bytes, so a part that is the same as one of
 * the last few is not decoded again. Nothing may change what this gives.
 */
export function repeating(decode: Decoder): Decoder {
  const known: { readonly bytes: Uint8Array; readonly value: unknown }[] = []
  let next = 0
  return (reader) => {
    const { buf, pos: start } = reader
    const end = reader.readVarint() + reader.pos
    for (const { bytes, value } of known) {
      let at = bytes.length === end - start ? bytes.length : -1
      while (at > 0 && bytes[at - 1] === buf[start + at - 1]) at--
      if (at !== 0) continue
      reader.pos = end
      return value
    }
    reader.pos = start
    const value = decode(reader)
    // A copy, since a view would keep its whole page in memory.
    known[next++ % REMEMBERED] = { bytes: Buffer.from(buf.subarray(start, end)), value }
    return value
  }
}

export const one = (number: number, decode: Decoder): Field => ({
  number,
  read: (reader, into, name) => (into[name] = decode(reader))
})

export const many = (number: number, decode: Decoder): Field => ({
  number,
  read: (reader, into, name) => ((into[name] ??= []) as unknown[]).push(decode(reader))
})

/** A message whose fields JSON writes among those of its parent. */
export const inline = (number: number, decode: Decoder): Field => ({
  number,
  read: (reader, into) => Object.assign(into, decode(reader))
})

export function mapOf(number: number, decode: Decoder): Field {
  const entry = repeating(message({ key: one(1, text), value: one(2, decode) }))
  return {
    number,
    read(reader, into, name) {
      const { key, value } = entry(reader) as Decoded
      const entries = (into[name] ??= {}) as Decoded
      entries[String(key)] = value
    }
  }
}

/** Without `end`, the message starts with its length, as every one but the outermost does. */
export function message(
  fields: Readonly<Record<string, Field>>
): (reader: PbfReader, end?: number) => Decoded {
  const names: string[] = []
  const readers: (Field['read'] | undefined)[] = []
  for (const [name, { number, read }] of Object.entries(fields)) {
    names[number] = name
    readers[number] = read
  }
  return (reader, end = reader.readVarint() + reader.pos) => {
    const decoded: Decoded = {}
    for (let number; (number = reader.nextField(end));) {
      readers[number]?.(reader, decoded, names[number] ?? '')
    }
    if (reader.pos !== end || end > reader.length) throw new RangeError('A message is cut short.')
    return decoded
  }
}

export const text: Decoder = (reader) => reader.readString()
export const integer: Decoder = (reader) => reader.readVarint(true)
export const boolean: Decoder = (reader) => reader.readBoolean()

const quantityMessage = message({ written: one(1, text) })
export const quantity: Decoder = (reader) => quantityMessage(reader).written

const timeMessage = message({ seconds: one(1, integer) })

/** A Date, which spares writing each time out and parsing it again. */
export const time: Decoder = (reader) => {
  const { seconds } = timeMessage(reader)
  return typeof seconds === 'number' ? new Date(seconds * 1000) : undefined
}
