<script lang="ts">
  import Check from '@lucide/svelte/icons/check'
  import CircleHelp from '@lucide/svelte/icons/circle-question-mark'
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert'
  import type { Agreement } from '../../../electron/api/pods.ts'
  import Badge from '../../components/Badge.svelte'

  const LOOKS = {
    matches: { label: 'Replay matches the scheduler', tone: 'ok', icon: Check },
    differs: { label: 'Replay differs from the scheduler', tone: 'warn', icon: TriangleAlert },
    unknown: { label: 'Replay not confirmed', tone: 'neutral', icon: CircleHelp }
  } as const

  const { agreement }: { agreement: Agreement } = $props()
  const { label, tone, icon } = $derived(LOOKS[agreement])
</script>

<Badge {tone} {icon}>{label}</Badge>
