// Readers that take what is well formed from untrusted JSON and drop the rest. They never throw,
// since one odd object must not stop a watch.
import type { Labels, Time } from './common.ts'

declare const promised: unique symbol

/** JSON that the API's types call a `T`. It may be anything, so only a reader opens it. */
interface Unread<T> {
  readonly [promised]: T
}

type Field<T> = T extends string | number | boolean | Date ? unknown : Unread<T>
/** The generated types put `_` before a reserved word, as in `_default`. */
type WireName<K> = K extends `_${infer Name}` ? Name : K

/** An object's fields, still unread. Given an API type, a field that it lacks does not compile. */
export type Raw<Api = Record<string, string>> = {
  readonly [K in keyof Api as WireName<K>]?: Field<NonNullable<Api[K]>>
}
export type Reader<T> = (raw: unknown) => T

const NOTHING: Raw = Object.freeze({})

export type Fields = Record<string, unknown>

export function isFields(raw: unknown): raw is Fields {
  return typeof raw === 'object' && raw !== null && !Array.isArray(raw)
}

export function fields<Api>(raw: Unread<Api> | undefined): Raw<Api>
export function fields(raw: unknown): Raw
export function fields(raw: unknown): Raw {
  return isFields(raw) ? raw : NOTHING
}

/** The fields of each item of a list. */
export function eachOf<Api>(raw: Unread<Api[]> | undefined): Raw<Api>[]
export function eachOf(raw: unknown): Raw[]
export function eachOf(raw: unknown): Raw[] {
  return Array.isArray(raw) ? raw.map((item: unknown) => fields(item)) : []
}

/** The API treats an empty string as unset. */
export function text(raw: unknown): string | undefined {
  return typeof raw === 'string' && raw !== '' ? raw : undefined
}

/** Also takes the bare numbers and booleans of hand-written YAML. */
export function scalar(raw: unknown): string {
  if (typeof raw === 'string') return raw
  return typeof raw === 'number' || typeof raw === 'boolean' ? String(raw) : ''
}

export function quantity(raw: unknown): string | undefined {
  return text(scalar(raw))
}

export function number(raw: unknown): number | undefined {
  return typeof raw === 'number' && Number.isFinite(raw) ? raw : undefined
}

export function numberOrZero(raw: unknown): number {
  return number(raw) ?? 0
}

export function countOrPercent(raw: unknown): number | string | undefined {
  return number(raw) ?? text(raw)
}

/** For a field whose `false` says more than its absence. */
export function boolean(raw: unknown): boolean | undefined {
  return typeof raw === 'boolean' ? raw : undefined
}

export function flag(raw: unknown): true | undefined {
  return raw === true ? true : undefined
}

const MICROSECONDS = /\.\d{3}(\d{3})/

function parseTime(raw: string): Time | undefined {
  const millis = Date.parse(raw)
  if (Number.isNaN(millis)) return undefined
  const micros = raw.length > 24 ? MICROSECONDS.exec(raw)?.[1] : undefined
  return micros ? millis + Number(micros) / 1000 : millis
}

// An object's times are mostly one and the same.
let lastText = ''
let lastTime: Time | undefined

export function time(raw: unknown): Time | undefined {
  if (typeof raw !== 'string') return raw instanceof Date ? number(raw.getTime()) : undefined
  if (raw !== lastText) lastTime = parseTime((lastText = raw))
  return lastTime
}

/** A map of strings; undefined when empty. */
export function stringMap(raw: unknown): Labels | undefined {
  if (!isFields(raw)) return undefined
  const values = Object.values(raw)
  if (values.length === 0) return undefined
  if (values.every((value) => typeof value === 'string')) return raw as Labels
  return Object.fromEntries(Object.entries(raw).map(([key, value]) => [key, scalar(value)]))
}

/** The items that `item` accepts. */
export function items<T>(item: Reader<T | undefined>): Reader<T[]> {
  return (raw) => {
    if (!Array.isArray(raw)) return []
    const read = raw.map((each) => item(each))
    // `filter` leaves spare room in its result, which adds up over 150,000 pods.
    return read.includes(undefined)
      ? read.filter((each) => each !== undefined).slice()
      : (read as T[])
  }
}

/** As `items`, but undefined when there are none. */
export function list<T>(item: Reader<T | undefined>): Reader<T[] | undefined> {
  const all = items(item)
  return (raw) => {
    if (raw === undefined) return undefined
    const read = all(raw)
    return read.length > 0 ? read : undefined
  }
}

/** An object with only the named fields: the allow-list. */
export function shape<T, Api = T>(readers: {
  [K in keyof T]-?: K extends keyof Api ? Reader<T[K]> : never
}): Reader<T | undefined> {
  const entries: [string, Reader<unknown>][] = Object.entries(readers)
  return (raw) => {
    if (!isFields(raw)) return undefined
    const kept: Record<string, unknown> = {}
    for (const [key, read] of entries) {
      const value = read(raw[key])
      if (value !== undefined) kept[key] = value
    }
    return kept as T
  }
}

/** For objects whose empty form means nothing. A selector's does, so it never goes through here. */
export function unlessEmpty<T extends object>(read: Reader<T | undefined>): Reader<T | undefined> {
  return (raw) => {
    const value = read(raw)
    return value && Object.keys(value).length > 0 ? value : undefined
  }
}
