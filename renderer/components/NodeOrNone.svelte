<script lang="ts">
  import NodeLink from './NodeLink.svelte'

  const { name }: { name: string | null } = $props()
</script>

{#if name === null}<span class="muted">none</span>{:else}<NodeLink {name} />{/if}
