// Replicas are listed together and repeat most of their bytes, so what repeats is decoded once.
import type { PbfReader } from 'pbf'

export type Decoder<T = unknown> = (reader: PbfReader) => T

const REMEMBERED = 6
/** Remembering is wasted where nothing repeats, so after 16 new parts only every 16th is kept. */
const PATIENCE = 16

interface Known<T> {
  readonly length: number
  /** The bytes that the value depends on, four at a time: an offset, and what is there. */
  readonly words: readonly number[]
  /** Likewise, those of stretches that are too short for that. */
  readonly bytes: readonly number[]
  readonly value: T
}

/** The start and the end of each value that was passed over, while a `repeating` decodes. */
let passed: number[] | undefined

/** Skips a value that comes with its length. */
export function passOver(reader: PbfReader): void {
  const length = reader.readVarint()
  if (length > 0) passed?.push(reader.pos, reader.pos + length)
  reader.pos += length
}

function noting<T>(notes: typeof passed, reader: PbfReader, decode: Decoder<T>): T {
  const outer = passed
  passed = notes
  try {
    return decode(reader)
  } finally {
    passed = outer
  }
}

/** Decodes what comes next, and leaves it to be read again. */
export function peek<T>(reader: PbfReader, decode: Decoder<T>): T {
  const { pos } = reader
  const value = noting(undefined, reader, decode)
  reader.pos = pos
  return value
}

/** `bounds` has the start and the end of each stretch that the value depends on. */
function knownFrom<T>(view: DataView, bounds: readonly number[], value: T): Known<T> {
  const start = bounds[0] as number
  const [words, bytes]: [number[], number[]] = [[], []]
  for (let i = 0; i < bounds.length; i += 2) {
    let at = bounds[i] as number
    const end = bounds[i + 1] as number
    for (; at + 4 <= end; at += 4) words.push(at - start, view.getInt32(at))
    for (; at < end; at++) bytes.push(at - start, view.getUint8(at))
  }
  return { length: (bounds.at(-1) as number) - start, words, bytes, value }
}

function isAt(view: DataView, start: number, { words, bytes }: Known<unknown>): boolean {
  for (let i = 0; i < words.length; i += 2)
    if (view.getInt32(start + (words[i] as number)) !== words[i + 1]) return false
  for (let i = 0; i < bytes.length; i += 2)
    if (view.getUint8(start + (bytes[i] as number)) !== bytes[i + 1]) return false
  return true
}

/**
 * Gives the value of one of the last few parts again, if this one differs from it only in what
 * `decode` passed over. Nothing may change what this gives.
 */
export function repeating<T>(decode: Decoder<T>): Decoder<T> {
  const known: Known<T>[] = []
  let next = 0
  let newInARow = 0
  return (reader) => {
    const { dataView: view, pos: start } = reader
    const end = reader.readVarint() + reader.pos
    for (const each of known) {
      if (each.length !== end - start || !isAt(view, start, each)) continue
      reader.pos = end
      newInARow = 0
      return each.value
    }
    reader.pos = start
    const isWorthIt = ++newInARow < PATIENCE || newInARow % PATIENCE === 0
    const bounds = isWorthIt ? [start] : undefined
    const value = noting(bounds, reader, decode)
    if (bounds) known[next++ % REMEMBERED] = knownFrom(view, [...bounds, end], value)
    return value
  }
}
