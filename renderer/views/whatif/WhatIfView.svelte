<script lang="ts">
  import FlaskConical from '@lucide/svelte/icons/flask-conical'
  import RefreshCw from '@lucide/svelte/icons/refresh-cw'
  import Card from '../../components/Card.svelte'
  import Empty from '../../components/Empty.svelte'
  import Loaded from '../../components/Loaded.svelte'
  import Notice from '../../components/Notice.svelte'
  import Page from '../../components/Page.svelte'
  import { app } from '../../state/app.svelte.ts'
  import { query } from '../../state/query.svelte.ts'
  import { router } from '../../state/router.svelte.ts'
  import ManifestField from './ManifestField.svelte'
  import NodeChanges, { type NodeChange } from './NodeChanges.svelte'
  import Outcome from './Outcome.svelte'
  import PodEdits, { type Edits } from './PodEdits.svelte'
  import { chosenSubject } from './subject.svelte.ts'
  import SubjectPicker from './SubjectPicker.svelte'

  const subject = chosenSubject(() => app.target)
  const manifest = $derived(subject.manifest.trim() ? subject.manifest : undefined)
  const editable = query('editable', () => (manifest ? { manifest } : null), { every: false })

  // Edits belong to the manifest that they were made on.
  let edits: Edits = $derived.by(() => {
    void manifest
    return {}
  })
  let replicas = $state<number>()
  const { drain } = router.params
  let changes = $state.raw<readonly NodeChange[]>(
    drain ? [{ action: 'drain', node: drain, count: 1 }] : []
  )

  const scenario = $derived.by(() => {
    if (!manifest && changes.length === 0) return null
    const { add = [], cordon = [], drain = [] } = Object.groupBy(changes, ({ action }) => action)
    return {
      manifest,
      edits,
      replicas,
      add: add.map(({ node, count }) => ({ like: node, count })),
      cordon: cordon.map(({ node }) => node),
      drain: drain.map(({ node }) => node)
    }
  })
  const outcome = query('whatIf', () => scenario, { every: false })

  function setReplicas({ currentTarget: input }: { currentTarget: HTMLInputElement }): void {
    if (input.reportValidity()) replicas = input.valueAsNumber || undefined
  }
</script>

<Page title="What-if" subtitle="Try a change on a copy. Nothing is sent to the cluster.">
  {#snippet actions()}
    <button type="button" disabled={!scenario} onclick={outcome.refresh}>
      <RefreshCw size={14} />Run again
    </button>
  {/snippet}
  <div class="split">
    <div class="stack">
      <Card title="Pod">
        <div class="stack tight">
          <SubjectPicker
            target={app.target}
            onpick={({ kind, namespace, name }) => router.set({ kind, namespace, name })}
          />
          {#if subject.error}<Notice tone="warn">{subject.error}</Notice>{/if}
          <ManifestField value={subject.manifest} onchange={(text) => (subject.manifest = text)} />
          {#if editable.result && !editable.error}
            <label class="field">
              <span>Replicas</span>
              <input
                type="number"
                min="1"
                max="10000"
                placeholder="As in the manifest"
                value={replicas}
                onchange={setReplicas}
              />
            </label>
            {#key editable.result}<PodEdits original={editable.result} bind:edits />{/key}
          {/if}
        </div>
      </Card>
      <Card title="Nodes"><NodeChanges bind:changes /></Card>
    </div>
    <div class="stack">
      {#if scenario}
        <Loaded query={outcome}>
          {#snippet children(result)}<Outcome outcome={result} />{/snippet}
        </Loaded>
      {:else}
        <Card title="Outcome">
          <Empty icon={FlaskConical} title="Choose a pod, paste a manifest or change a node">
            Berth then shows where the replicas land, how many fit and who would be preempted.
          </Empty>
        </Card>
      {/if}
    </div>
  </div>
</Page>

<style>
  .split {
    display: grid;
    grid-template-columns: minmax(300px, 1fr) minmax(0, 2fr);
    gap: var(--gap);
    align-items: start;
  }
  @media (width < 900px) {
    .split {
      grid-template-columns: minmax(0, 1fr);
    }
  }
</style>
