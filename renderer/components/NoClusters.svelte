<script lang="ts">
  import Network from '@lucide/svelte/icons/network'
  import { router } from '../state/router.svelte.ts'
  import Empty from './Empty.svelte'
</script>

<Empty icon={Network} title="No cluster is being watched">
  Tick one in the list on the left. <a href={router.href('settings')}>Settings</a> can also add a recorder
  or open a history file.
</Empty>
