<script lang="ts">
  import type { Snippet } from 'svelte'

  interface Props {
    title: string
    /** A quiet line beside the title. */
    hint?: string
    actions?: Snippet
    /** No padding, for a table that runs from edge to edge. */
    flush?: boolean
    children: Snippet
  }
  const { title, hint, actions, flush = false, children }: Props = $props()
</script>

<section class="card" aria-label={title}>
  <header class="row">
    <h2 class="wrap">{title}</h2>
    {#if hint}<span class="muted small wrap">{hint}</span>{/if}
    {#if actions}<div class="row push">{@render actions()}</div>{/if}
  </header>
  <div class={['body', { flush }]}>{@render children()}</div>
</section>

<style>
  .card {
    min-width: 0;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    background: var(--surface);
  }
  header {
    min-height: 44px;
    padding: 8px 14px;
  }
  .body {
    padding: 0 14px 14px;
  }
  .flush {
    padding: 0;
  }
</style>
