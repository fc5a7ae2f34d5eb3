import { BerthError } from '../../engine/errors.ts'
import { decoderFor } from './encoding.ts'
import type { Fragment, Splitter } from './fragment.ts'
import { JsonSplitter } from './json-splitter.ts'
import { LIMITS, refusal, TOO_LARGE } from './limits.ts'
import { parseFragment } from './parse.ts'
import { YamlSplitter } from './yaml-splitter.ts'

const LOOKS_LIKE_JSON = /^\s*[[{]/

export function splitterFor(start: string, name: string): Splitter {
  return LOOKS_LIKE_JSON.test(start) ? new JsonSplitter(name) : new YamlSplitter(name)
}

function checkedFragments(splitter: Splitter, text: string, name: string): Fragment[] {
  const fragments = [...splitter.push(text), ...splitter.end()]
  for (const fragment of fragments) parseFragment(fragment, name, 'objects')
  return fragments
}

/** Cuts up a whole text. What begins like JSON and is not may still be YAML in flow style. */
export function fragmentsOf(input: string, name: string): Fragment[] {
  const text = input.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n')
  const yaml = new YamlSplitter(name)
  if (!LOOKS_LIKE_JSON.test(text)) return [...yaml.push(text), ...yaml.end()]
  try {
    return checkedFragments(new JsonSplitter(name), text, name)
  } catch (jsonError) {
    if (!(jsonError instanceof BerthError)) throw jsonError
    // YAML would take a `// comment` for part of the next key, and misread without a word.
    if (/(^|\s)\/[/*]/.test(text)) throw jsonError
    try {
      return checkedFragments(yaml, text, name)
    } catch {
      throw jsonError
    }
  }
}

/**
 * The JSON or YAML documents of a settings file, such as a kubeconfig, without the empty ones.
 * Errors give `name` and the line, and never quote the text.
 */
export function parseDocuments(input: Uint8Array | string, name: string): unknown[] {
  if (input.length > LIMITS.objectChars) throw refusal(name, TOO_LARGE)
  const text = typeof input === 'string' ? input : decoderFor(input, name).decode(input)
  return fragmentsOf(text, name).flatMap((each) => parseFragment(each, name, 'settings'))
}
