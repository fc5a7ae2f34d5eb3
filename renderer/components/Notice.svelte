<script lang="ts">
  import CircleAlert from '@lucide/svelte/icons/circle-alert'
  import CircleCheck from '@lucide/svelte/icons/circle-check'
  import Info from '@lucide/svelte/icons/info'
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert'
  import type { Snippet } from 'svelte'
  import type { Tone } from './tone.ts'

  const ICONS = {
    neutral: Info,
    info: Info,
    violet: Info,
    ok: CircleCheck,
    warn: TriangleAlert,
    bad: CircleAlert
  }

  const {
    tone = 'info',
    actions,
    children
  }: { tone?: Tone; actions?: Snippet; children: Snippet } = $props()
  const Icon = $derived(ICONS[tone])
</script>

<div class="notice tone-{tone}" role={tone === 'bad' ? 'alert' : undefined}>
  <span class="sign"><Icon size={15} /></span>
  <div class="text wrap prose">{@render children()}</div>
  {@render actions?.()}
</div>

<style>
  .notice {
    display: flex;
    align-items: center;
    gap: 9px;
    padding: 7px 12px;
    border: 1px solid color-mix(in srgb, var(--tone) 25%, transparent);
    border-radius: var(--radius);
    background: var(--tone-soft);
  }
  .sign {
    color: var(--tone);
  }
  .text {
    flex: 1;
  }
</style>
