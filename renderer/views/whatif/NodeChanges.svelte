<!-- @component The nodes to add, cordon or drain. -->
<script lang="ts" module>
  export interface NodeChange {
    readonly action: 'add' | 'cordon' | 'drain'
    readonly node: string
    readonly count: number
  }
</script>

<script lang="ts">
  import X from '@lucide/svelte/icons/x'
  import NodeLink from '../../components/NodeLink.svelte'
  import { query } from '../../state/query.svelte.ts'

  let { changes = $bindable() }: { changes: readonly NodeChange[] } = $props()

  const id = $props.id()
  let node = $state('')
  const matching = query('nodePage', () => ({ filter: node, limit: 20 }), { every: false })

  /** Asking again for more nodes like the same one raises their number. */
  function add(action: NodeChange['action']): void {
    const name = node.trim()
    const known = changes.find((change) => change.action === action && change.node === name)
    const count = action === 'add' ? (known?.count ?? 0) + 1 : 1
    changes = [...changes.filter((change) => change !== known), { action, node: name, count }]
  }

  function recount(change: NodeChange, input: HTMLInputElement): void {
    if (!input.reportValidity()) return
    changes = changes.map((each) =>
      each === change ? { ...each, count: input.valueAsNumber } : each
    )
  }
</script>

<div class="stack tight">
  <label class="field">
    <span>Node</span>
    <input
      list={id}
      bind:value={node}
      placeholder="A node's name"
      maxlength="253"
      spellcheck="false"
    />
  </label>
  <datalist {id}>
    {#each matching.result?.rows ?? [] as row (row.name)}<option value={row.name}></option>{/each}
  </datalist>
  <div class="row">
    <button type="button" disabled={!node.trim()} onclick={() => add('add')}>
      Add one like it
    </button>
    <button type="button" disabled={!node.trim()} onclick={() => add('cordon')}>Cordon</button>
    <button type="button" disabled={!node.trim()} onclick={() => add('drain')}>Drain</button>
  </div>
  {#each changes as change (`${change.action} ${change.node}`)}
    <div class="line">
      {#if change.action === 'add'}
        Add
        <input
          type="number"
          min="1"
          max="1000"
          required
          aria-label="Nodes like {change.node}"
          value={change.count}
          onchange={(event) => recount(change, event.currentTarget)}
        />
        like
      {:else}{change.action === 'drain' ? 'Drain' : 'Cordon'}{/if}
      <span class="truncate prose"><NodeLink name={change.node} /></span>
      <button
        type="button"
        class="quiet icon push"
        aria-label="Undo: {change.action} {change.node}"
        onclick={() => (changes = changes.filter((each) => each !== change))}
      >
        <X size={14} />
      </button>
    </div>
  {/each}
</div>

<style>
  input[type='number'] {
    flex: none;
    width: 68px;
  }
</style>
