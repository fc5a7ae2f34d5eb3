<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus'
  import X from '@lucide/svelte/icons/x'
  import Card from '../../components/Card.svelte'
  import MomentField from '../../components/MomentField.svelte'
  import { app } from '../../state/app.svelte.ts'
  import { HOUR } from '../../state/format.ts'
  import { toasts } from '../../state/toasts.svelte.ts'
  import { MOST_SIDES, setSides, type Side } from './sides.ts'

  const { sides }: { sides: readonly Side[] } = $props()

  const unused = $derived(app.watched.find(({ id }) => sides.every((side) => side.cluster !== id)))

  /** An hour ago, or halfway through a shorter recording. */
  async function addMoment({ cluster }: Side): Promise<void> {
    const { result } = await app.backend.ask('recordedRange', { cluster }, {})
    const [from, to] = [result.from ?? 0, result.to ?? app.clock]
    const at = Math.round(Math.max(to - HOUR, (from + to) / 2))
    setSides([...sides, { cluster, at }])
  }

  const change = (at: number, side: Partial<Side>): void =>
    setSides(sides.map((each, index) => (index === at ? { ...each, ...side } : each)))
</script>

<Card title="Clusters and moments" hint="With no moment, a cluster follows the time control">
  {#snippet actions()}
    {const [first] = $derived(sides)}
    {#if sides.length < MOST_SIDES && first}
      {#if unused}
        <button type="button" onclick={() => setSides([...sides, { cluster: unused.id }])}>
          <Plus size={14} />Cluster
        </button>
      {/if}
      <button type="button" onclick={() => toasts.attempt(() => addMoment(first))}>
        <Plus size={14} />Earlier moment
      </button>
    {/if}
  {/snippet}
  <div class="sides">
    {#each sides as side, at (at)}
      <div class="line">
        <label class="field">
          <span>Cluster {at + 1}</span>
          <select
            value={side.cluster}
            onchange={(event) => change(at, { cluster: event.currentTarget.value })}
          >
            {#each app.watched as { id, name } (id)}<option value={id}>{name}</option>{/each}
          </select>
        </label>
        <MomentField
          label="Moment {at + 1}"
          value={side.at}
          onchange={(time) => change(at, { at: time })}
        />
        <button
          type="button"
          class="quiet icon"
          aria-label="Remove cluster {at + 1}"
          disabled={sides.length === 1}
          onclick={() => setSides(sides.toSpliced(at, 1))}
        >
          <X size={14} />
        </button>
      </div>
    {/each}
  </div>
</Card>

<style>
  .sides {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(400px, 100%), 1fr));
    gap: 8px 24px;
  }
  .line {
    align-items: end;
  }
  label {
    flex: 1;
  }
</style>
