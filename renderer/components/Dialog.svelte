<!-- @component A modal dialog, open for as long as it is mounted. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x'
  import type { Snippet } from 'svelte'

  interface Props {
    title: string
    /** Leaves out the heading and the close button. */
    bare?: boolean
    onclose: () => void
    children: Snippet
  }
  const { title, bare = false, onclose, children }: Props = $props()
  let dialog = $state<HTMLDialogElement>()

  $effect(() => dialog?.showModal())
</script>

<dialog bind:this={dialog} aria-label={title} closedby="any" {onclose}>
  {#if !bare}
    <div class="line heading">
      <h2 class="wrap">{title}</h2>
      <button class="quiet icon push" aria-label="Close" onclick={() => dialog?.close()}>
        <X size={16} />
      </button>
    </div>
  {/if}
  {@render children()}
</dialog>

<style>
  dialog {
    width: min(720px, 92vw);
    max-height: 82vh;
    margin-top: 10vh;
  }
  .heading {
    padding: 10px 14px;
  }
</style>
