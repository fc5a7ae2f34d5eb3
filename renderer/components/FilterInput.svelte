<!-- @component A filter box. `/` focuses the first on the page, and Escape clears it. -->
<script lang="ts">
  import Search from '@lucide/svelte/icons/search'

  interface Props {
    value: string
    label: string
    /** Enter or the down arrow: move on to the results. */
    onleave?: () => void
  }
  let { value = $bindable(), label, onleave }: Props = $props()

  function onkeydown(event: KeyboardEvent & { currentTarget: HTMLInputElement }): void {
    if (event.key === 'Escape' && value === '') event.currentTarget.blur()
    if (onleave && (event.key === 'Enter' || event.key === 'ArrowDown')) {
      event.preventDefault()
      onleave()
    }
  }
</script>

<span class="filter muted">
  <Search size={14} />
  <input
    type="search"
    data-filter
    aria-label={label}
    placeholder={label}
    maxlength="1000"
    spellcheck="false"
    bind:value
    {onkeydown}
  />
</span>

<style>
  .filter {
    position: relative;
    display: flex;
    width: 280px;
    max-width: 100%;
    align-items: center;
  }
  :global(.stack) > .filter {
    width: auto;
  }
  .filter :global(svg) {
    position: absolute;
    left: 8px;
  }
  input {
    width: 100%;
    padding-left: 28px;
    color: var(--text);
  }
</style>
