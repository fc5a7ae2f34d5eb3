<script lang="ts">
  import { workloadHref, type Place, type WorkloadName } from '../state/links.ts'

  interface Props extends Place {
    workload: WorkloadName
    /** Leaves out the kind and the namespace. */
    short?: boolean
  }
  const { workload, short = false, cluster, at }: Props = $props()
  const full = $derived(`${workload.kind} ${workload.namespace}/${workload.name}`)
</script>

<a href={workloadHref(workload, { cluster, at })} title={full}>{short ? workload.name : full}</a>
