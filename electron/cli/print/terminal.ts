// What printers build their text from. They return a string, and their input is already harmless.
import { styleText } from 'node:util'
import { formatISO9075 } from 'date-fns/formatISO9075'
import { stringWidth, wrapAnsi } from '../../slow-libraries.ts'

const GUTTER = 2
const NARROWEST_COLUMN = 8

export interface Column<Row> {
  readonly title: string
  readonly cell: (row: Row) => string | number | null | undefined
  readonly alignRight?: boolean
}

/** A pipe has no width: it gets whole lines. */
function terminalWidth(): number {
  return (process.stdout.isTTY && process.stdout.columns) || Infinity
}

/** Plain in a pipe and under `NO_COLOR`. */
export function paint(style: Parameters<typeof styleText>[0], text: string): string {
  return styleText(style, text, { stream: process.stdout })
}

function fold(text: string, width: number): string[] {
  return (width === Infinity ? text : wrapAnsi().default(text, width, { hard: true })).split('\n')
}

/** Prose, folded to the terminal. Not for commands that the user will copy. */
export function paragraph(text: string, indent = 0): string {
  return fold(text, Math.max(NARROWEST_COLUMN, terminalWidth() - indent))
    .map((line) => ' '.repeat(indent) + line)
    .join('\n')
}

/** Narrows the widest columns first. */
function fitWidths(natural: readonly number[], available: number): number[] {
  const widthAt = (cap: number): number =>
    natural.reduce((sum, width) => sum + Math.min(width, cap) + GUTTER, -GUTTER)
  let cap = Math.min(available, Math.max(...natural))
  while (cap > NARROWEST_COLUMN && widthAt(cap) > available) cap--
  return natural.map((width) => Math.min(width, cap))
}

/** Cells that do not fit are folded, never cut, so that a name can still be read whole. */
export function table<Row>(
  columns: readonly Column<Row>[],
  rows: readonly Row[],
  width = terminalWidth()
): string {
  const widthOf = stringWidth().default
  const cells = [
    columns.map(({ title }) => paint('bold', title.toUpperCase())),
    ...rows.map((row) => columns.map(({ cell }) => String(cell(row) ?? '-')))
  ]
  const natural = columns.map((_, i) =>
    cells.reduce((widest, row) => Math.max(widest, widthOf(row[i] ?? '')), 1)
  )
  const widths = fitWidths(natural, width)
  const pad = (text: string, i: number): string => {
    const spaces = ' '.repeat(Math.max(0, (widths[i] ?? 0) - widthOf(text)))
    return columns[i]?.alignRight ? spaces + text : text + spaces
  }
  const linesOf = (row: string[]): string[] => {
    const folded = row.map((text, i) =>
      widths[i] === natural[i] ? [text] : fold(text, widths[i] ?? Infinity)
    )
    return Array.from({ length: Math.max(...folded.map((lines) => lines.length)) }, (_, line) =>
      folded
        .map((lines, i) => pad(lines[line] ?? '', i))
        .join(' '.repeat(GUTTER))
        .trimEnd()
    )
  }
  return cells.flatMap(linesOf).join('\n')
}

/** Local time, in a form that `--at` takes. */
export function moment(time: number | null | undefined): string {
  return time === null || time === undefined ? 'unknown' : formatISO9075(time)
}
