<!-- @component Says why there is nothing to show, and what to do about it. -->
<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte'
  import Inbox from '@lucide/svelte/icons/inbox'
  import type { Snippet } from 'svelte'

  interface Props {
    title: string
    icon?: LucideIcon
    children?: Snippet
  }
  const { title, icon: Icon = Inbox, children }: Props = $props()
</script>

<div class="empty muted">
  <Icon size={26} strokeWidth={1.5} />
  <strong class="wrap">{title}</strong>
  {#if children}<div class="advice wrap prose">{@render children()}</div>{/if}
</div>

<style>
  .empty {
    display: flex;
    flex-direction: column;
    align-items: center;
    gap: 6px;
    padding: 28px 16px;
    text-align: center;
  }
  strong {
    color: var(--text);
  }
  .advice {
    max-width: 64ch;
  }
</style>
