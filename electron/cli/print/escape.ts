// Text from a cluster must not drive the terminal: control characters and the marks that reorder
// text are shown as escapes. Line breaks and tabs stay.
const UNSAFE = /(?![\n\t])[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu

/** The escapes are JSON's, so this keeps JSON text valid and its value unchanged. */
export function harmless(text: string): string {
  return text.replace(UNSAFE, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`)
}

/** A copy with every string and key made harmless, so that no printer can forget one. */
export function harmlessCopy<T>(value: T): T {
  if (typeof value === 'string') return harmless(value) as T
  if (Array.isArray(value)) return value.map(harmlessCopy) as T
  if (typeof value !== 'object' || value === null) return value
  const entries = Object.entries(value).map(([key, each]) => [harmless(key), harmlessCopy(each)])
  return Object.fromEntries(entries) as T
}
