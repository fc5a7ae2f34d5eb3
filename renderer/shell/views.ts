import type { Component } from 'svelte'
import type { ViewName } from '../state/routes.ts'

const found = import.meta.glob<Component>('../views/*/*View.svelte', {
  eager: true,
  import: 'default'
})
export const VIEWS = Object.fromEntries(
  Object.entries(found).map(([path, view]) => [/(\w+)View/.exec(path)?.[1]?.toLowerCase(), view])
) as Record<ViewName, Component>
