import type { Preferences } from '../../../electron/api/index.ts'
import { app } from '../../state/app.svelte.ts'
import { toasts } from '../../state/toasts.svelte.ts'

export function save(change: Partial<Preferences>): Promise<void> {
  return toasts.attempt(() => app.setPreferences(change))
}
