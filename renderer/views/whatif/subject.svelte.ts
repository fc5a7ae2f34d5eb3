import type { Target } from '../../../electron/api/index.ts'
import { query } from '../../state/query.svelte.ts'
import { router } from '../../state/router.svelte.ts'

export interface ChosenSubject {
  /** That of the pod in the address, until the user writes another. */
  manifest: string
  readonly error: string | undefined
}

/** The manifest that a view asks about. The address names the pod or workload that it starts from. */
export function chosenSubject(target: () => Target | null): ChosenSubject {
  const draft = query(
    'podManifest',
    () => {
      const { kind, namespace, name } = router.params
      return namespace && name ? { kind, namespace, name } : null
    },
    { target, every: false }
  )
  let manifest = $derived(draft.result?.manifest ?? '')
  return {
    get manifest() {
      return manifest
    },
    set manifest(written) {
      manifest = written
    },
    get error() {
      return draft.error
    }
  }
}
