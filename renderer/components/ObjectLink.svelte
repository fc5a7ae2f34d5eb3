<!-- @component Links to an object of any kind that has a page, and is plain text for the rest. -->
<script lang="ts">
  import { objectHref, type PodName, type WorkloadName } from '../state/links.ts'

  const { object, text }: { object: WorkloadName & PodName; text: string } = $props()
  const href = $derived(objectHref(object))
</script>

{#if href}<a {href} title="{object.kind} {text}">{text}</a>{:else}{text}{/if}
