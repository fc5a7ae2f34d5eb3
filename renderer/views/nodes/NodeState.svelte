<!-- @component A node's cordon, pressure and taints. -->
<script lang="ts">
  import Ban from '@lucide/svelte/icons/ban'
  import Fence from '@lucide/svelte/icons/fence'
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert'
  import type { NodeRow } from '../../../engine/capacity/node-row.ts'
  import Badge from '../../components/Badge.svelte'
  import { plural } from '../../state/format.ts'

  const { node, brief = false }: { node: NodeRow; brief?: boolean } = $props()
</script>

{#each node.problems as problem (problem)}
  {#if problem === 'Cordoned'}<Badge tone="warn" icon={Ban}>Cordoned</Badge>
  {:else}<Badge tone="bad" icon={TriangleAlert}>{problem}</Badge>{/if}
{/each}
{#if brief && node.taints.length + node.problems.length > 1 && node.taints.length > 0}
  <Badge icon={Fence} title={node.taints.join('\n')}>{plural(node.taints.length, 'taint')}</Badge>
{:else}
  {#each node.taints as taint, at (at)}<Badge icon={Fence} title={taint}>{taint}</Badge>{/each}
{/if}
