<!-- @component Marks a statement as observed, computed or inferred. -->
<script lang="ts">
  import Calculator from '@lucide/svelte/icons/calculator'
  import CircleDashed from '@lucide/svelte/icons/circle-dashed'
  import Eye from '@lucide/svelte/icons/eye'

  const BASES = {
    observed: { icon: Eye, meaning: 'The Kubernetes API said so.' },
    computed: { icon: Calculator, meaning: "Berth worked it out by the scheduler's rules." },
    inferred: {
      icon: CircleDashed,
      meaning: 'The API cannot show this; it is the likeliest reading.'
    }
  }

  const { kind }: { kind: keyof typeof BASES } = $props()
  const basis = $derived(BASES[kind])
</script>

<span class="basis {kind}" title={basis.meaning}><basis.icon size={11} />{kind}</span>

<style>
  .basis {
    display: inline-flex;
    flex: none;
    align-items: center;
    gap: 3px;
    padding: 0 5px;
    border: 1px solid var(--border);
    border-radius: 4px;
    color: var(--muted);
    font-size: 11px;
    font-weight: 400;
    line-height: 17px;
    vertical-align: middle;
  }
  .inferred {
    border: 1px dashed var(--border-strong);
    font-style: italic;
  }
</style>
