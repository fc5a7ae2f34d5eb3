<!-- @component The tick that starts and stops watching a cluster. -->
<script lang="ts">
  import type { ClusterSummary } from '../../electron/api/index.ts'
  import { app } from '../state/app.svelte.ts'
  import { toasts } from '../state/toasts.svelte.ts'

  const { cluster }: { cluster: ClusterSummary } = $props()

  function change(box: HTMLInputElement): Promise<void> {
    return toasts.attempt(async () => {
      try {
        await app.backend.call('watch', { cluster: cluster.id, watched: box.checked })
      } catch (error) {
        box.checked = cluster.watched
        throw error
      }
    })
  }
</script>

{#if app.settings?.configurable}
  <input
    type="checkbox"
    checked={cluster.watched}
    aria-label="Watch {cluster.name}"
    onchange={(event) => change(event.currentTarget)}
  />
{/if}
