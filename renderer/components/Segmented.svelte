<!-- @component A choice of one among a few, all in view. -->
<script lang="ts" generics="Value extends string | number">
  interface Props {
    label: string
    options: readonly { value: Value; label: string }[]
    value: Value
    onchange: (value: Value) => void
  }
  const { label, options, value, onchange }: Props = $props()
</script>

<div class="segmented" role="group" aria-label={label}>
  {#each options as option (option.value)}
    <button
      type="button"
      aria-pressed={option.value === value}
      onclick={() => onchange(option.value)}
    >
      {option.label}
    </button>
  {/each}
</div>

<style>
  .segmented {
    display: inline-flex;
    flex-wrap: wrap;
    padding: 1px;
    border: 1px solid var(--border);
    border-radius: 6px;
    background: var(--surface-2);
  }
  button {
    min-height: 24px;
    border-color: transparent;
    background: none;
    color: var(--muted);
    font-size: var(--small);
  }
  button[aria-pressed='true'] {
    border-color: var(--border-strong);
    background: var(--surface);
    color: var(--text);
  }
</style>
