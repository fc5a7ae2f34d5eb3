<!-- @component Whether one side would run a manifest's pod, and why. -->
<script lang="ts">
  import ArrowUpFromLine from '@lucide/svelte/icons/arrow-up-from-line'
  import Ban from '@lucide/svelte/icons/ban'
  import CircleCheck from '@lucide/svelte/icons/circle-check'
  import CircleHelp from '@lucide/svelte/icons/circle-help'
  import type { Target } from '../../../electron/api/index.ts'
  import Badge from '../../components/Badge.svelte'
  import Loaded from '../../components/Loaded.svelte'
  import NodeLink from '../../components/NodeLink.svelte'
  import PodLink from '../../components/PodLink.svelte'
  import { query } from '../../state/query.svelte.ts'

  const { name, target, manifest }: { name: string; target: Target; manifest: string } = $props()

  const LOOKS = {
    yes: { text: 'Would run', tone: 'ok', icon: CircleCheck },
    preempts: { text: 'Would preempt', tone: 'warn', icon: ArrowUpFromLine },
    no: { text: 'Would stay Pending', tone: 'bad', icon: Ban },
    refused: { text: 'Would be refused', tone: 'bad', icon: Ban },
    unknown: { text: 'Cannot tell', tone: 'neutral', icon: CircleHelp }
  } as const

  const answer = query('wouldRun', () => ({ manifest }), { target: () => target, every: 2000 })
  const look = $derived(answer.result && !answer.error ? LOOKS[answer.result.verdict] : undefined)
</script>

<li class="stack tight" aria-label={name}>
  <div class="row">
    <h3 class="wrap">{name}</h3>
    {#if look}<Badge tone={look.tone} icon={look.icon}>{look.text}</Badge>{/if}
  </div>
  <Loaded query={answer}>
    {#snippet children({ reason, node, victims, message, notes })}
      <div class="stack tight wrap">
        <p>
          {reason}
          {#if node}It could land on <NodeLink name={node} {...target} />.{/if}
        </p>
        {#each victims as pod (pod)}<p>It would preempt <PodLink {pod} {...target} />.</p>{/each}
        {#if message}<pre>{message}</pre>{/if}
        {#each notes as note, at (at)}<p class="muted small">{note}</p>{/each}
      </div>
    {/snippet}
  </Loaded>
</li>

<style>
  li:not(:first-child) {
    padding-top: var(--gap);
    border-top: 1px solid var(--border);
  }
</style>
