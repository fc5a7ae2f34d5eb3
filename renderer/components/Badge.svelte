<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte'
  import type { Snippet } from 'svelte'
  import type { Tone } from './tone.ts'

  interface Props {
    tone?: Tone
    icon?: LucideIcon
    title?: string
    children: Snippet
  }
  const { tone = 'neutral', icon: Icon, title, children }: Props = $props()
</script>

<span class="badge tone-{tone}" {title}>
  {#if Icon}<Icon size={12} />{/if}
  <span class="truncate">{@render children()}</span>
</span>

<style>
  .badge {
    display: inline-flex;
    flex: none;
    align-items: center;
    gap: 4px;
    max-width: 100%;
    padding: 0 7px;
    border-radius: 10px;
    background: var(--tone-soft);
    color: var(--tone);
    font-size: var(--small);
    font-weight: 500;
    line-height: 20px;
    vertical-align: middle;
  }
</style>
