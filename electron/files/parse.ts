import { boolYaml11Tag, CORE_SCHEMA, loadAll, mergeTag, YAMLException } from 'js-yaml'
import { messageOf } from '../../engine/errors.ts'
import { countLineBreaks, type Fragment } from './fragment.ts'
import { LIMITS, refusal, TOO_DEEP } from './limits.ts'

/** In objects a bare `yes` or `n` is far more often a label's value than a boolean. */
const SCHEMAS = {
  objects: CORE_SCHEMA.withTags(mergeTag),
  settings: CORE_SCHEMA.withTags(mergeTag, boolYaml11Tag)
}

/** Causes that the parser's own reason does not give away. */
const YAML_HINTS = [
  [/^```/m, ' Remove the ``` lines around it.'],
  [/^\/\//m, ' A comment begins with #, and JSON has none.'],
  [/(^|:)\u00a0/m, ' It has non-breaking spaces: replace them with plain ones.'],
  [/\{\{[- .]/, ' If this is a Helm template, render it first.']
] as const

export type Content = keyof typeof SCHEMAS

function parseJson({ text, linesBefore }: Fragment, name: string): unknown {
  try {
    return JSON.parse(text)
  } catch (error) {
    // V8's message can quote the text around the fault, which may be a secret.
    const [, reason = 'unexpected text', position] =
      /^([^"]*?) in JSON at position (\d+)/.exec(messageOf(error)) ?? []
    const line = position && linesBefore + countLineBreaks(text, Number(position)) + 1
    const place = line ? `${name}:${line}` : `${name}, from line ${linesBefore + 1}`
    throw refusal(place, `not valid JSON: ${reason}.`)
  }
}

/** Aliases share their value, so a small text can stand for billions of values. */
function refuseExpansion(documents: unknown[], chars: number, place: string): void {
  let allowance = chars + LIMITS.aliasedValues
  const visit = (value: unknown, depth: number): void => {
    allowance -= typeof value === 'string' ? 1 + (value.length >> 4) : 1
    if (allowance < 0) {
      const limit = LIMITS.aliasedValues.toLocaleString('en')
      throw refusal(place, `YAML aliases expand to more than the limit of ${limit} values.`)
    }
    if (typeof value !== 'object' || value === null) return
    if (depth > LIMITS.depth) throw refusal(place, TOO_DEEP)
    for (const child of Object.values(value)) visit(child, depth + 1)
  }
  visit(documents, 0)
}

function loadYaml({ text, linesBefore }: Fragment, name: string, content: Content): unknown[] {
  try {
    const limits = { maxDepth: LIMITS.depth, maxTotalMergeKeys: LIMITS.aliasedValues }
    return loadAll(text, { schema: SCHEMAS[content], ...limits })
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error
    const place = `${name}:${linesBefore + (error.mark?.line ?? 0) + 1}`
    if (error.reason.includes('maxDepth')) throw refusal(place, TOO_DEEP)
    const hint = YAML_HINTS.find(([sign]) => sign.test(text))?.[1] ?? ''
    // The reason quotes an alias or a tag, which is how a password that begins with * or ! reads.
    const [reason] = error.reason.split(/:? ?(?:"|!<)|: /)
    throw refusal(place, `not valid YAML: ${reason}.${hint}`)
  }
}

/** The documents of a fragment, without the empty ones. */
export function parseFragment(fragment: Fragment, name: string, content: Content): unknown[] {
  if (fragment.format === 'json') return [parseJson(fragment, name)]
  const documents = loadYaml(fragment, name, content).filter((document) => document !== null)
  refuseExpansion(documents, fragment.text.length, `${name}:${fragment.linesBefore + 1}`)
  // The parser's strings are slices, and each one kept would keep the whole text in memory.
  return structuredClone(documents)
}
