<!-- @component A pod's name in a narrow cell. Replicas differ at the end, so the start is cut. -->
<script lang="ts">
  import PodLink from '../../components/PodLink.svelte'
  import { podName } from '../../state/links.ts'

  const { pod, uid }: { pod: string; uid: string | null } = $props()
</script>

<div class="truncate keep-end"><bdi dir="ltr"><PodLink pod={{ ...podName(pod), uid }} /></bdi></div>
