import js from '@eslint/js'
import { defineConfig, globalIgnores } from 'eslint/config'
import svelte from 'eslint-plugin-svelte'
import globals from 'globals'
import typescript from 'typescript-eslint'

const folder = (name) => ({
  regex: `^(\\.\\./)+${name}/`,
  message: `This layer may not import ${name}/: see docs/architecture.md.`
})
const nodeBuiltins = { regex: '^node:', message: 'This layer does not run on Node.' }
const electronPackage = {
  regex: '^electron(/|$)',
  message: 'Only electron/desktop/ may import electron: the rest runs without it.'
}
const sqlite = { regex: '^better-sqlite3', message: 'All SQL is in db/.' }
const forbid = (...patterns) => ({ 'no-restricted-imports': ['error', { patterns }] })
const outerLayers = [folder('renderer'), folder('test')]

export default defineConfig(
  globalIgnores(['.tools', 'out', 'dist', 'test-results']),
  js.configs.recommended,
  typescript.configs.strict,
  svelte.configs.recommended,
  { ignores: ['engine/**', 'renderer/**'], languageOptions: { globals: globals.node } },
  {
    files: ['**/*.svelte', '**/*.svelte.ts'],
    languageOptions: { parserOptions: { parser: typescript.parser } }
  },
  {
    files: ['{engine,db,electron,renderer}/**/*.ts'],
    rules: { '@typescript-eslint/explicit-module-boundary-types': 'error' }
  },
  {
    files: ['engine/**'],
    rules: {
      ...forbid(
        folder('db'),
        folder('electron'),
        ...outerLayers,
        nodeBuiltins,
        electronPackage,
        sqlite
      ),
      'no-restricted-syntax': [
        'error',
        {
          selector:
            "MemberExpression[object.name='Date'][property.name='now'], NewExpression[callee.name='Date'][arguments.length=0]",
          message: 'The engine has no clock: pass the time in.'
        }
      ]
    }
  },
  { files: ['db/**'], rules: forbid(folder('electron'), ...outerLayers, electronPackage) },
  { files: ['electron/**'], rules: forbid(...outerLayers, electronPackage, sqlite) },
  { files: ['electron/desktop/**'], rules: forbid(...outerLayers, sqlite) },
  {
    files: ['renderer/**'],
    languageOptions: { globals: globals.browser },
    rules: forbid(
      folder('db'),
      folder('test'),
      nodeBuiltins,
      electronPackage,
      sqlite,
      { regex: '^(\\.\\./)+electron/(?!api/)', message: 'The renderer knows only the API.' },
      {
        regex: '^(\\.\\./)+electron/api/',
        allowTypeImports: true,
        message: "The renderer imports only the API's types."
      }
    )
  },
  {
    files: ['test/**'],
    languageOptions: { globals: globals.browser },
    rules: {
      '@typescript-eslint/no-non-null-assertion': 'off',
      'no-restricted-syntax': [
        'error',
        {
          selector:
            "ExpressionStatement > CallExpression[callee.object.name='fc'][callee.property.name='assert']",
          message: 'Await fc.assert, or the test cannot fail.'
        }
      ]
    }
  }
)
