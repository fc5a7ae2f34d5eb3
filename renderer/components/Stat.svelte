<!-- @component One headline figure. A null is shown as unknown. -->
<script lang="ts">
  import { formatCount } from '../state/format.ts'
  import type { Tone } from './tone.ts'

  interface Props {
    label: string
    value: string | number | null
    hint?: string
    tone?: Tone
  }
  const { label, value, hint, tone }: Props = $props()
</script>

<div class="stat wrap">
  <div class="muted small">{label}</div>
  <div class={['value num', tone && `tone-${tone}`, { muted: value === null }]}>
    {typeof value === 'string' ? value : formatCount(value)}
  </div>
  {#if hint}<div class="muted small">{hint}</div>{/if}
</div>

<style>
  .value {
    font-size: 20px;
    font-weight: 600;
    line-height: 1.3;
  }
  .value:not(.muted) {
    color: var(--tone, var(--text));
  }
</style>
