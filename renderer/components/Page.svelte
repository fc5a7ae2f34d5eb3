<!-- @component The frame of a view: its heading, its controls, and its cards one under another. -->
<script lang="ts">
  import type { Snippet } from 'svelte'

  interface Props {
    title: string
    subtitle?: string | Snippet
    actions?: Snippet
    children: Snippet
  }
  const { title, subtitle, actions, children }: Props = $props()
</script>

<svelte:head><title>{title} · Berth</title></svelte:head>

<div class="stack">
  <header>
    <div class="heading wrap">
      <h1>{title}</h1>
      {#if typeof subtitle === 'string'}
        <p class="muted">{subtitle}</p>
      {:else if subtitle}
        <div class="row muted prose">{@render subtitle()}</div>
      {/if}
    </div>
    {#if actions}<div class="row">{@render actions()}</div>{/if}
  </header>
  {@render children()}
</div>

<style>
  header {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 8px 16px;
  }
  .heading {
    flex: 1 1 320px;
  }
</style>
