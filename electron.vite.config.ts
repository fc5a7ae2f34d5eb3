import { resolve } from 'node:path'
import { svelte } from '@sveltejs/vite-plugin-svelte'
import { defineConfig } from 'electron-vite'

const at = (path: string): string => resolve(import.meta.dirname, path)

// The oldest that Berth runs on: Node 22 for the command line, and Electron 41.
const node = 'node22.19'
const chrome = 'chrome146'

// Every command loads these, and their 130 files take longer than a recorder's answer does.
// They stay among the dependencies, which ship their licences.
const bundled = ['zod', '@exodus/bytes', 'csv-stringify', 'date-fns']

export default defineConfig({
  main: {
    build: {
      target: node,
      externalizeDeps: { exclude: bundled },
      rollupOptions: {
        input: {
          main: at('electron/desktop/main.ts'),
          cli: at('electron/cli/main.ts'),
          'recording-thread': at('electron/service/recording/recording-thread.ts'),
          'export-thread': at('electron/service/moments/export-thread.ts'),
          'question-thread': at('electron/service/moments/question-thread.ts'),
          'files-thread': at('electron/service/moments/files-thread.ts')
        }
      }
    }
  },
  preload: {
    build: {
      target: node,
      rollupOptions: {
        input: { preload: at('electron/desktop/preload.ts') },
        // A sandboxed preload script cannot be an ES module.
        output: { format: 'cjs' }
      }
    }
  },
  renderer: {
    root: at('renderer'),
    plugins: [svelte({ configFile: false })],
    build: {
      target: chrome,
      minify: true,
      chunkSizeWarningLimit: 1500,
      rollupOptions: { input: at('renderer/index.html') }
    }
  }
})
