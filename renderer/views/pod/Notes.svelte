<script lang="ts">
  import EyeOff from '@lucide/svelte/icons/eye-off'
  import Info from '@lucide/svelte/icons/info'
  import Lightbulb from '@lucide/svelte/icons/lightbulb'
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert'
  import type { Note, ObjectLink } from '../../../electron/api/pods.ts'
  import Basis from '../../components/Basis.svelte'
  import Sentence from './Sentence.svelte'

  const ICONS = { fact: Info, warning: TriangleAlert, limit: EyeOff, hint: Lightbulb }

  const { notes, objects = [] }: { notes: readonly Note[]; objects?: readonly ObjectLink[] } =
    $props()
</script>

{#each notes as note, index (index)}
  {const Icon = $derived(ICONS[note.tone])}
  <p class="note">
    <span class={['muted', { warning: note.tone === 'warning' }]}><Icon size={14} /></span>
    <span class="wrap"><Sentence text={note.text} {objects} /> <Basis kind={note.basis} /></span>
  </p>
{/each}

<style>
  .note {
    display: flex;
    gap: 8px;
  }
  .warning {
    color: var(--warn);
  }
</style>
