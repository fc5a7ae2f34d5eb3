import { Readable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import type { Coverage } from '../../api/index.ts'
import { csv } from './csv.ts'
import { harmless, harmlessCopy } from './escape.ts'
import { jsonPieces } from './json.ts'

export const FORMATS = ['text', 'json', 'csv'] as const
export type Format = (typeof FORMATS)[number]

export interface Printable<Item> {
  readonly items: readonly Item[]
  readonly coverage: Partial<Omit<Coverage, 'source'>> & { readonly source: string }
  readonly warnings: readonly string[]
}

/** For the person, on standard error, so that standard output holds only the answer. */
export function tell(message: string): void {
  process.stderr.write(`${harmless(message)}\n`)
}

export async function printAnswer<Item extends object>(
  format: Format,
  { items, coverage, warnings }: Printable<Item>,
  asText: (items: readonly Item[]) => string
): Promise<void> {
  if (format !== 'json') for (const warning of warnings) tell(`warning: ${warning}`)
  const pieces =
    format === 'json'
      ? jsonPieces(items, { coverage, warnings })
      : [format === 'csv' ? csv(items) : `${asText(harmlessCopy(items)).trimEnd()}\n`]
  await pipeline(Readable.from(pieces), process.stdout, { end: false })
}
