<script lang="ts">
  import Notice from '../../components/Notice.svelte'
  import Page from '../../components/Page.svelte'
  import { app } from '../../state/app.svelte.ts'
  import Appearance from './Appearance.svelte'
  import Clusters from './Clusters.svelte'
  import HistoryFiles from './HistoryFiles.svelte'
  import Notifications from './Notifications.svelte'
  import Recorders from './Recorders.svelte'
  import Retention from './Retention.svelte'
</script>

{#if app.settings}
  {const { version, preferences, configurable, clusters, recorders } = $derived(app.settings)}
  <Page title="Settings" subtitle="Berth {version}">
    {#if configurable}
      <Clusters settings={clusters} />
    {:else}
      <Notice>
        This is a recorder's page. Its clusters and retention are set by its command line.
      </Notice>
    {/if}
    <div class="columns">
      <Appearance {preferences} />
      {#if configurable}
        <Notifications {preferences} />
        <Retention retention={preferences.retention} />
        <Recorders {recorders} />
      {/if}
      <HistoryFiles canOpen={configurable} />
    </div>
  </Page>
{/if}
