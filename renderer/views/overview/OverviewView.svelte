<script lang="ts">
  import NoClusters from '../../components/NoClusters.svelte'
  import Page from '../../components/Page.svelte'
  import { app } from '../../state/app.svelte.ts'
  import ClusterCard from './ClusterCard.svelte'
</script>

<Page title="Overview">
  {#each app.watched as cluster (cluster.id)}
    <ClusterCard {cluster} />
  {:else}
    <NoClusters />
  {/each}
</Page>
