<script lang="ts">
  import Copy from '@lucide/svelte/icons/copy'
  import { toasts } from '../state/toasts.svelte.ts'
  import { copyText } from './clipboard.ts'

  interface Props {
    text: string | (() => string)
    label?: string
    /** Shows the icon alone. */
    compact?: boolean
  }
  const { text, label = 'Copy', compact = false }: Props = $props()

  async function copy(): Promise<void> {
    await copyText(typeof text === 'string' ? text : text())
    toasts.say('Copied')
  }
</script>

<button
  type="button"
  class={{ 'quiet icon': compact }}
  aria-label={label}
  title={label}
  onclick={() => toasts.attempt(copy)}
>
  <Copy size={14} />{#if !compact}{label}{/if}
</button>
