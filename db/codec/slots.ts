// A version is stored as the id of a template, then the values of the template's slots in order.
// A template is the JSON of `[listed, clusterAt, object]` in which each number is one of the codes
// below. Strings, booleans, nulls and keys stand for themselves. Decoding knows nothing of the
// model, so the model may gain fields and the encoder may choose otherwise with no new format.
export const Slot = {
  undefined: 0,
  integer: 1,
  float: 2,
  /** Times, as seconds from the time before; then the milliseconds; then the microseconds. */
  seconds: 3,
  millis: 4,
  micros: 5,
  /** A dictionary entry. Objects and arrays come back interned. */
  entry: 6,
  uuid: 7,
  /** A string of digits, as the difference from the one before. */
  decimal: 8,
  /** A dictionary entry with holes for the subject's name and namespace and for numbers. */
  phrase: 9,
  uid: 10,
  name: 11,
  subjectUid: 12,
  subjectNamespace: 13,
  subjectName: 14
} as const

export const Hole = { name: '\u0001', namespace: '\u0002', number: '\u0003' } as const
export const HOLES = new RegExp(`[${Object.values(Hole).join('')}]`, 'g')

/** Deeper values are stored whole, as dictionary entries. */
export const MAX_TEMPLATE_DEPTH = 16
