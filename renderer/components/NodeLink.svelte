<script lang="ts">
  import { nodeHref, type Place } from '../state/links.ts'

  const { name, cluster, at }: Place & { name: string } = $props()
</script>

<a href={nodeHref(name, { cluster, at })} title={name}>{name}</a>
