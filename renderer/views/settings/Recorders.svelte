<script lang="ts">
  import type { RecorderSummary } from '../../../electron/api/index.ts'
  import Card from '../../components/Card.svelte'
  import Notice from '../../components/Notice.svelte'
  import { app } from '../../state/app.svelte.ts'
  import { toasts } from '../../state/toasts.svelte.ts'
  import Form from './Form.svelte'

  const { recorders }: { recorders: readonly RecorderSummary[] } = $props()
  const BLANK = { address: '', token: '', authority: '' }
  let draft = $state({ ...BLANK })

  async function submit(): Promise<string> {
    app.settings = await app.backend.call('addRecorder', {
      address: draft.address.trim(),
      token: draft.token.trim(),
      certificateAuthority: draft.authority.trim() || undefined
    })
    draft = { ...BLANK }
    return 'Recorder added'
  }

  async function remove(address: string): Promise<void> {
    app.settings = await app.backend.call('removeRecorder', { address })
  }
</script>

<Card title="Recorders" hint="Show the clusters of a “berth record --serve” that runs elsewhere">
  <div class="stack">
    {#each recorders as { address, problem } (address)}
      <Notice tone={problem ? 'warn' : 'ok'}>
        <strong>{address}</strong>
        {problem ? `${problem.cause} ${problem.nextStep}` : ''}
        {#snippet actions()}<button
            aria-label="Remove {address}"
            onclick={() => toasts.attempt(() => remove(address))}
          >
            Remove
          </button>{/snippet}
      </Notice>
    {/each}
    <Form action="Add recorder" {submit}>
      <div class="line">
        <label class="field">
          <span>Address</span><input
            type="url"
            required
            placeholder="https://…"
            bind:value={draft.address}
          />
        </label>
        <label class="field">
          <span>Token</span><input
            type="password"
            required
            autocomplete="off"
            bind:value={draft.token}
          />
        </label>
      </div>
      <details>
        <summary class="muted small">Its certificate is not one that this system trusts</summary>
        <label class="field">
          <span>Certificate authority, PEM</span><textarea
            rows="4"
            spellcheck="false"
            bind:value={draft.authority}></textarea>
        </label>
      </details>
    </Form>
  </div>
</Card>

<style>
  label {
    flex: 1;
  }
</style>
