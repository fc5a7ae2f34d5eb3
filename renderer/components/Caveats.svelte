<!-- @component What an answer's source could not know. Long lists fold away. -->
<script lang="ts">
  import { plural } from '../state/format.ts'
  import { withShortTimes } from '../state/time.ts'
  import Notice from './Notice.svelte'

  const { warnings }: { warnings: readonly string[] } = $props()
  const [first, ...others] = $derived([...new Set(warnings.map(withShortTimes))])
</script>

{#if first}
  <Notice tone="warn">
    {first}
    {#if others.length > 0}
      <details>
        <summary>{plural(others.length, 'more warning')}</summary>
        <ul>
          {#each others as warning (warning)}<li>{warning}</li>{/each}
        </ul>
      </details>
    {/if}
  </Notice>
{/if}
