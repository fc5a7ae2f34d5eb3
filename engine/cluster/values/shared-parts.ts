// Pods of one Job differ in a name or two. The rest of their specs can still be held once.
import { isFields, type Fields } from './read.ts'

function adoptItems(earlier: readonly unknown[], fresh: unknown[]): boolean {
  let isSame = earlier.length === fresh.length
  for (let i = 0; i < fresh.length; i++) {
    if (adopt(earlier[i], fresh[i])) fresh[i] = earlier[i]
    else isSame = false
  }
  return isSame
}

function adoptFields(earlier: Fields, fresh: Fields): boolean {
  const earlierKeys = Object.keys(earlier)
  let place = 0
  let isSame = true
  for (const key in fresh) {
    const part = earlierKeys[place++] === key ? earlier[key] : undefined
    if (adopt(part, fresh[key])) fresh[key] = part
    else isSame = false
  }
  return isSame && place === earlierKeys.length
}

/** Whether the two now have the same text. The order of keys counts. */
function adopt(earlier: unknown, fresh: unknown): boolean {
  if (typeof fresh !== 'object' || fresh === null) return earlier === fresh
  if (Array.isArray(fresh)) return Array.isArray(earlier) && adoptItems(earlier, fresh)
  return isFields(earlier) && adoptFields(earlier, fresh as Fields)
}

/** Puts the parts of `earlier` in place of equal ones of `fresh`, which nobody else may hold yet. */
export function withPartsOf<T extends object>(earlier: unknown, fresh: T): T {
  adopt(earlier, fresh)
  return fresh
}
