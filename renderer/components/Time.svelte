<!-- @component A moment in the user's zone; with `ago`, how long before the moment shown. -->
<script lang="ts">
  import { app } from '../state/app.svelte.ts'
  import { formatDuration, UNKNOWN } from '../state/format.ts'
  import { formatShortTime, formatTime } from '../state/time.ts'

  interface Props {
    value: number | null | undefined
    ago?: boolean
    /** What `ago` counts up to, for a cluster other than the selected one. */
    now?: number
  }
  const { value, ago = false, now }: Props = $props()

  function relative(time: number): string {
    const elapsed = (now ?? app.now) - time
    if (Math.abs(elapsed) < 2000) return 'just now'
    return elapsed > 0 ? `${formatDuration(elapsed)} ago` : `${formatDuration(-elapsed)} later`
  }
</script>

{#if value === null || value === undefined}
  <span class="muted">{UNKNOWN}</span>
{:else}
  <time class="num" datetime={new Date(value).toISOString()} title={formatTime(value)}>
    {ago ? relative(value) : formatShortTime(value)}
  </time>
{/if}

<style>
  time {
    white-space: nowrap;
  }
</style>
