<script lang="ts">
  import { nodeHref, type Place } from '../state/links.ts'

  const { name, cluster, at }: Place & { name: string } = $props()
</script>

<a href={nodeHref(name, { cluster, at })} title={name}><bdi dir="ltr">{name}</bdi></a>

<style>
  /* A pool's nodes differ at the end of their names, so where room is short the start is cut. */
  :global(.truncate) > a {
    display: inline-block;
    max-width: 100%;
    overflow: hidden;
    direction: rtl;
    text-overflow: ellipsis;
    vertical-align: bottom;
  }
</style>
