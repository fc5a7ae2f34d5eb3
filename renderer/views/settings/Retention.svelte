<script lang="ts">
  import { untrack } from 'svelte'
  import type { Preferences } from '../../../electron/api/index.ts'
  import Card from '../../components/Card.svelte'
  import { app } from '../../state/app.svelte.ts'
  import Form from './Form.svelte'

  const { retention }: { retention: Preferences['retention'] } = $props()
  // Saved by a button, since a lower limit deletes history for good.
  const draft = $state(untrack(() => ({ ...retention })))

  async function submit(): Promise<string> {
    await app.setPreferences({ retention: { ...draft } })
    return 'Retention saved'
  }
</script>

<Card
  title="Retention"
  hint="For each cluster; the oldest goes first. Disruptions are kept a year."
>
  <Form action="Save retention" {submit}>
    <div class="line">
      <label class="field">
        <span>History, days</span><input
          type="number"
          required
          min="0.01"
          max="3650"
          step="any"
          bind:value={draft.days}
        />
      </label>
      <label class="field">
        <span>Size, GB</span><input
          type="number"
          required
          min="0.01"
          max="10000"
          step="any"
          bind:value={draft.gigabytes}
        />
      </label>
    </div>
  </Form>
</Card>

<style>
  label {
    flex: 1;
  }
</style>
