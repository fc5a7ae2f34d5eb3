import { app } from '../state/app.svelte.ts'
import { router } from '../state/router.svelte.ts'
import { overlays } from './overlays.svelte.ts'
import { clusterHref, SECTIONS } from './sections.ts'

export interface Shortcut {
  readonly key: string
  readonly label: string
  readonly run: () => void
}

function focusFirst(selector: string): boolean {
  const element = document.querySelector<HTMLElement>(`main ${selector}`)
  element?.focus()
  return element !== null
}

function focusFilter(): void {
  if (!focusFirst('[data-filter]')) router.go('search')
}

// Stepping past the app's first page would, in a browser, leave the app.
export function goBack(): void {
  if (router.canGoBack) history.back()
}

export const SHORTCUTS: readonly Shortcut[] = [
  { key: ':', label: 'Command palette', run: () => (overlays.open = 'palette') },
  { key: '/', label: 'Filter this view, or search', run: focusFilter },
  { key: 'j', label: 'Go to the first table', run: () => focusFirst('[role="grid"]') },
  { key: '[', label: 'Back', run: goBack },
  { key: ']', label: 'Forward', run: () => history.forward() },
  { key: 't', label: 'Go to a moment', run: () => (overlays.open = 'time') },
  { key: 'l', label: 'Back to live', run: () => router.showMoment(null) },
  { key: '?', label: 'Keyboard shortcuts', run: () => (overlays.open = 'shortcuts') }
]

export const COMMAND_KEY = navigator.userAgent.includes('Mac') ? '⌘' : 'Ctrl'

const TEXT_FIELDS = 'textarea, select, input:not([type="checkbox"], [type="radio"], [type="range"])'

let afterG = false

function actionFor(event: KeyboardEvent): (() => void) | undefined {
  const { key } = event
  const chord = afterG
  afterG = false
  if (document.querySelector('dialog:modal')) return undefined
  if ((event.ctrlKey || event.metaKey) && key === 'k') return () => (overlays.open = 'palette')
  if ((event.target as Element).closest(TEXT_FIELDS)) return undefined
  if (event.altKey && key === 'ArrowLeft') return goBack
  if (event.altKey && key === 'ArrowRight') return () => history.forward()
  // Many layouts type brackets with AltGr, which Windows reports as Ctrl and Alt together.
  if (event.metaKey || (event.ctrlKey && !event.altKey)) return undefined
  if (chord) {
    const section = SECTIONS.find((each) => each.key === key)
    return section && (() => router.go(section.view))
  }
  if (key === 'g') return () => (afterG = true)
  const cluster = /^[1-9]$/.test(key) ? app.watched[Number(key) - 1] : undefined
  if (cluster) return () => router.open(clusterHref(cluster.id))
  return SHORTCUTS.find((each) => each.key === key)?.run
}

export function onShortcut(event: KeyboardEvent): void {
  if (event.defaultPrevented || event.isComposing) return
  const action = actionFor(event)
  if (!action) return
  event.preventDefault()
  action()
}
