<script lang="ts">
  import { nodeHref, type Place } from '../state/links.ts'

  const { name, cluster, at }: Place & { name: string } = $props()
</script>

<a href={nodeHref(name, { cluster, at })} title={name} class={{ suffixed: !name.includes('.') }}>
  <bdi dir="ltr">{name}</bdi>
</a>

<style>
  /* A pool's names differ at the end, unless that is a domain, so their start is what is cut. */
  :global(.truncate) > .suffixed {
    display: inline-block;
    max-width: 100%;
    overflow: hidden;
    direction: rtl;
    text-overflow: ellipsis;
    vertical-align: bottom;
  }
</style>
