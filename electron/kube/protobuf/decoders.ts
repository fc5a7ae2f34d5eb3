// Reads the API server's protobuf into the shape of its JSON. A field that is not named is skipped.
import type { PbfReader } from 'pbf'
import { passOver, peek, repeating, type Decoder } from './repeats.ts'

export const WITH_LENGTH = 2

type Decoded = Record<string, unknown>

export interface Field {
  readonly number: number
  readonly read: (reader: PbfReader, into: Decoded, name: string) => void
}

type Fields = Readonly<Record<string, Field>>

/** Drops an empty string, which protobuf writes and JSON leaves out. */
export const one = (number: number, decode: Decoder): Field => ({
  number,
  read(reader, into, name) {
    const value = decode(reader)
    if (value !== '') into[name] = value
  }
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
      const { key = '', value = '' } = entry(reader) as Decoded
      const entries = (into[name] ??= {}) as Decoded
      entries[String(key)] = value
    }
  }
}

/** Without `end`, the message starts with its length, as every one but the outermost does. */
export function message(fields: Fields): (reader: PbfReader, end?: number) => Decoded {
  const names: string[] = []
  const readers: (Field['read'] | undefined)[] = []
  for (const [name, { number, read }] of Object.entries(fields)) {
    names[number] = name
    readers[number] = read
  }
  return (reader, end = reader.readVarint() + reader.pos) => {
    const decoded: Decoded = {}
    for (let number; (number = reader.nextField(end));) {
      const read = readers[number]
      if (read) read(reader, decoded, names[number] ?? '')
      else if (reader.type === WITH_LENGTH) passOver(reader)
    }
    if (reader.pos !== end || end > reader.length) throw new RangeError('A message is cut short.')
    return decoded
  }
}

/** A message of which replicas have all in common but the fields that are their `own`. */
export function replicated(shared: Decoder<Decoded>, own: Fields): Decoder {
  const common = repeating(shared)
  const readOwn = message(own)
  return (reader) => Object.assign(peek(reader, readOwn), common(reader))
}

export const text: Decoder = (reader) => reader.readString()
export const integer: Decoder = (reader) => reader.readVarint(true)
export const boolean: Decoder = (reader) => reader.readBoolean()

const quantityMessage = message({ written: one(1, text) })
export const quantity: Decoder = (reader) => quantityMessage(reader).written

const timeMessage = message({ seconds: one(1, integer) })

/** A Date, which spares writing each time out and parsing it again. A pod's times often repeat. */
export const time: Decoder = repeating((reader) => {
  const { seconds } = timeMessage(reader)
  return typeof seconds === 'number' ? new Date(seconds * 1000) : undefined
})
