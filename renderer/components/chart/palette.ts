import { app } from '../../state/app.svelte.ts'

const TOKENS = [
  'text',
  'muted',
  'border',
  'surface',
  'accent',
  'ok',
  'warn',
  'bad',
  'violet'
] as const
const SERIES = 8

/** The theme's colours as a canvas needs them. */
export interface Palette extends Readonly<Record<(typeof TOKENS)[number], string>> {
  /** The colour of the nth series. */
  series(index: number): string
  /** That colour with the series' own hatching, so that colour is not the only signal. */
  fill(index: number): CanvasPattern | string
  /** The nth series' dashes, for lines. */
  dash(index: number): number[]
}

const DASHES = [[], [6, 3], [2, 3], [9, 3, 2, 3]]

/** Strokes across a tile of 8 by 8, as SVG paths. */
const HATCHES = [
  '',
  'M0 8L8 0',
  'M3 4h2',
  'M0 0L8 8',
  'M4 0v8',
  'M0 4h8',
  'M0 0L8 8M0 8L8 0',
  'M4 0v8M0 4h8'
]

export function hatched(background: string, stroke: string, path: string): CanvasPattern | string {
  const pen = new OffscreenCanvas(8, 8).getContext('2d')
  if (!pen || !path) return background
  pen.fillStyle = background
  pen.fillRect(0, 0, 8, 8)
  pen.strokeStyle = stroke
  pen.stroke(new Path2D(path))
  return pen.createPattern(pen.canvas, 'repeat') ?? background
}

const palettes = new Map<string, Palette>()

/** Reactive: it changes with the theme. */
export function currentPalette(): Palette {
  const palette = palettes.get(app.theme) ?? readPalette()
  palettes.set(app.theme, palette)
  return palette
}

function readPalette(): Palette {
  const style = getComputedStyle(document.documentElement)
  const token = (name: string): string => style.getPropertyValue(`--${name}`).trim()
  const named = Object.fromEntries(TOKENS.map((name) => [name, token(name)]))
  const colours = Array.from({ length: SERIES }, (_, index) => token(`series-${index + 1}`))
  const series = (index: number): string => colours[index % SERIES] ?? ''
  return {
    ...(named as Record<(typeof TOKENS)[number], string>),
    series,
    // Past the eighth series the colours repeat, each with another hatching than before.
    fill: (index) =>
      hatched(
        series(index),
        'rgb(255 255 255 / 0.45)',
        HATCHES[(index + Math.floor(index / SERIES)) % SERIES] ?? ''
      ),
    dash: (index) => DASHES[index % DASHES.length] ?? []
  }
}
