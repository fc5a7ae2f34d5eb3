<!-- @component A form that shows a refusal beside its button, and keeps what was typed. -->
<script lang="ts">
  import type { Snippet } from 'svelte'
  import { messageOf } from '../../../engine/errors.ts'
  import Notice from '../../components/Notice.svelte'
  import { toasts } from '../../state/toasts.svelte.ts'

  interface Props {
    action: string
    /** Resolves to what to tell the user, if anything. */
    submit: () => Promise<string | undefined>
    /** More buttons. */
    beside?: Snippet
    children: Snippet
  }
  const { action, submit, beside, children }: Props = $props()
  let busy = $state(false)
  let refusal = $state<string>()

  async function onsubmit(event: SubmitEvent): Promise<void> {
    event.preventDefault()
    if (busy) return
    busy = true
    refusal = undefined
    try {
      const outcome = await submit()
      if (outcome) toasts.say(outcome)
    } catch (error) {
      refusal = messageOf(error)
    }
    busy = false
  }
</script>

<form class="stack" aria-busy={busy} {onsubmit}>
  {@render children()}
  {#if refusal}<Notice tone="bad">{refusal}</Notice>{/if}
  <div class="row"><button>{action}{busy ? '…' : ''}</button>{@render beside?.()}</div>
</form>
