<!-- @component Tries one pod on every side. -->
<script lang="ts">
  import Basis from '../../components/Basis.svelte'
  import Card from '../../components/Card.svelte'
  import Empty from '../../components/Empty.svelte'
  import Notice from '../../components/Notice.svelte'
  import { router } from '../../state/router.svelte.ts'
  import ManifestField from '../whatif/ManifestField.svelte'
  import { chosenSubject } from '../whatif/subject.svelte.ts'
  import SubjectPicker from '../whatif/SubjectPicker.svelte'
  import { targetOf, type Side } from './sides.ts'
  import Verdict from './Verdict.svelte'

  const { sides, names }: { sides: readonly Side[]; names: readonly string[] } = $props()

  const origin = $derived(sides[Number(router.params.from)] ? Number(router.params.from) : 0)
  const source = $derived(sides[origin] ? targetOf(sides[origin]) : null)
  const subject = chosenSubject(() => source)
  const { kind = 'Pod', namespace, name } = $derived(router.params)
</script>

<Card title="Would this pod run there?" hint={name ? `${kind} ${namespace}/${name}` : undefined}>
  {#snippet actions()}<Basis kind="computed" />{/snippet}
  <div class="split">
    <div class="stack tight">
      <label class="field">
        <span>Take it from</span>
        <select
          value={origin}
          onchange={(event) => router.set({ from: event.currentTarget.value })}
        >
          {#each names as side, at (side)}<option value={at}>{side}</option>{/each}
        </select>
      </label>
      <SubjectPicker
        target={source}
        onpick={(hit) => router.set({ kind: hit.kind, namespace: hit.namespace, name: hit.name })}
      />
      <ManifestField value={subject.manifest} onchange={(text) => (subject.manifest = text)} />
    </div>
    {#if subject.manifest.trim()}
      <ul class="plain stack">
        {#each sides as side, at (at)}
          <Verdict name={names[at] ?? ''} target={targetOf(side)} manifest={subject.manifest} />
        {/each}
      </ul>
    {:else if subject.error}
      <div><Notice tone="warn">{subject.error}</Notice></div>
    {:else}
      <Empty title="Choose a pod or paste a manifest">
        Each cluster answers with its own nodes, classes, defaults and version.
      </Empty>
    {/if}
  </div>
</Card>

<style>
  .split {
    display: grid;
    grid-template-columns: minmax(0, 1fr) minmax(0, 2fr);
    gap: 24px;
  }
</style>
