<script lang="ts">
  import type { Preferences } from '../../../electron/api/index.ts'
  import Card from '../../components/Card.svelte'
  import Segmented from '../../components/Segmented.svelte'
  import { save } from './save.ts'

  const { preferences }: { preferences: Preferences } = $props()
  const THEMES = [
    { value: 'system', label: 'System' },
    { value: 'light', label: 'Light' },
    { value: 'dark', label: 'Dark' }
  ] as const
  const ZONES = [
    { value: 'local', label: 'Local time' },
    { value: 'utc', label: 'UTC' }
  ] as const
</script>

<Card title="Appearance">
  <dl class="facts">
    <dt>Theme</dt>
    <dd>
      <Segmented
        label="Theme"
        options={THEMES}
        value={preferences.theme}
        onchange={(theme) => save({ theme })}
      />
    </dd>
    <dt>Times</dt>
    <dd>
      <Segmented
        label="Times"
        options={ZONES}
        value={preferences.timeZone}
        onchange={(timeZone) => save({ timeZone })}
      />
    </dd>
  </dl>
</Card>

<style>
  dl.facts {
    align-items: center;
    row-gap: 10px;
  }
</style>
