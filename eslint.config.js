import js from '@eslint/js';
import solid from 'eslint-plugin-solid/configs/typescript';
import { defineConfig } from 'eslint/config';
import ts from 'typescript-eslint';
import { layersRule } from './scripts/eslint-layers.js';

/** Each part of the source, and the parts directly below it. See docs/maintainers/architecture.md. */
const layers = {
  'shared/contract': [],
  'shared/engine': ['shared/contract'],
  bridge: ['shared/engine'],
  'app/workspace': ['shared/engine'],
  'app/live': ['shared/engine'],
  'app/workers': ['shared/engine'],
  'app/web-app/format.ts': ['app/workspace'],
  'app/storage': ['app/workspace'],
  'app/services': ['app/storage', 'app/live', 'app/workers'],
  'app/exchange': ['app/services', 'app/web-app/format.ts'],
  'app/commands': ['app/exchange'],
  'app/bridge-client': ['app/commands'],
  'app/offline': ['app/bridge-client'],
  'app/tabs': ['app/bridge-client'],
  'app/ui': ['app/offline', 'app/tabs'],
  app: ['app/ui'],
};

const restrict = (files, pattern) => ({
  files,
  rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns: [pattern] }] },
});

export default defineConfig(
  { ignores: ['dist', 'test-results', 'tests/fixtures'] },
  js.configs.recommended,
  ts.configs.strictTypeChecked,
  {
    languageOptions: {
      parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname },
    },
    rules: {
      eqeqeq: 'error',
      'no-undef': 'off',
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
    },
  },
  { files: ['app/**/*.tsx', 'app/ui/**'], ...solid },
  {
    files: ['app/ui/**'],
    rules: { 'solid/reactivity': ['warn', { customReactiveFunctions: ['offerActions'] }] },
  },
  {
    // Sample loops index typed arrays within bounds that the loop itself sets.
    files: ['shared/engine/**', 'app/live/**', 'app/ui/{scope,listen}/**', 'tests/**'],
    rules: { '@typescript-eslint/no-non-null-assertion': 'off' },
  },
  { files: ['tests/**', '*.config.{js,ts}'], extends: [ts.configs.disableTypeChecked] },
  {
    plugins: { famulus: { rules: { layers: layersRule(layers) } } },
    rules: { 'famulus/layers': 'error' },
  },
  restrict(['app/web-app/**'], {
    regex: '^(\\.\\./)+(commands|services|workspace|bridge-client|shared/engine/compiler)/',
    allowTypeImports: true,
    message: 'An exported patch carries no compiler and no workspace.',
  }),
  restrict(['shared/contract/**'], {
    regex: '^(?!zod$|\\.)',
    message: 'The contract imports only zod.',
  }),
);
