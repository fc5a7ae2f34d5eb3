<script lang="ts">
  import Outlet from './shell/Outlet.svelte'
  import Palette from './shell/Palette.svelte'
  import ShortcutSheet from './shell/ShortcutSheet.svelte'
  import { overlays } from './shell/overlays.svelte.ts'
  import { onShortcut } from './shell/shortcuts.ts'
  import Sidebar from './shell/Sidebar.svelte'
  import Toast from './shell/Toast.svelte'
  import TopBar from './shell/TopBar.svelte'
</script>

<svelte:window onkeydown={onShortcut} />

<div class="frame">
  <Sidebar />
  <TopBar />
  <Outlet />
</div>
{#if overlays.open === 'palette'}<Palette />{/if}
{#if overlays.open === 'shortcuts'}<ShortcutSheet />{/if}
<Toast />

<style>
  .frame {
    display: grid;
    grid-template: 'side top' auto 'side main' minmax(0, 1fr) / clamp(180px, 17vw, 250px) minmax(
        0,
        1fr
      );
    height: 100%;
  }
</style>
