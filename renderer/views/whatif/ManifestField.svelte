<!-- @component A manifest to paste or edit. It takes effect once typing pauses. -->
<script lang="ts">
  import { onDestroy } from 'svelte'

  const { value, onchange }: { value: string; onchange: (manifest: string) => void } = $props()

  const PAUSE = 400
  let timer: ReturnType<typeof setTimeout> | undefined

  function oninput({ currentTarget }: { currentTarget: HTMLTextAreaElement }): void {
    clearTimeout(timer)
    timer = setTimeout(() => onchange(currentTarget.value), PAUSE)
  }
  onDestroy(() => clearTimeout(timer))
</script>

<label class="field">
  <span>Manifest</span>
  <textarea
    rows="7"
    spellcheck="false"
    placeholder="Or paste a Pod, Deployment, StatefulSet or Job, as YAML or JSON"
    {value}
    {oninput}></textarea>
</label>
