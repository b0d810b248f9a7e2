import js from '@eslint/js';
import solid from 'eslint-plugin-solid/configs/typescript';
import { defineConfig } from 'eslint/config';
import ts from 'typescript-eslint';

/** The folders of app/ whose values each folder may import. Types may come from any of them. */
const layers = {
  player: [],
  analysis: [],
  workspace: [],
  faust: ['player', 'analysis'],
  listen: ['player', 'analysis'],
  search: ['listen', 'player', 'analysis'],
  workers: ['search', 'listen', 'faust', 'player', 'analysis'],
  live: ['player', 'analysis'],
  storage: ['workspace', 'player'],
  commands: ['workspace', 'search', 'listen', 'player', 'analysis'],
  link: ['commands'],
  offline: [],
  ui: ['commands', 'workspace', 'listen', 'player', 'analysis'],
};

const restrict = (files, ...patterns) => ({
  files,
  rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] },
});
const apart = (folder) => ({
  regex: `^(\\.\\./)+${folder}/`,
  message: 'app/ and bridge/ meet only in shared/.',
});
const layerRule = ([layer, allowed]) => {
  const barred = Object.keys(layers).filter((other) => other !== layer && !allowed.includes(other));
  return restrict([`app/${layer}/**`], apart('bridge'), {
    regex: `^(\\.\\./)+(${barred.join('|')})/`,
    allowTypeImports: true,
    message: `Imports run one way: ${layer}/ may use ${[...allowed, 'shared'].join(', ')}.`,
  });
};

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
  restrict(['app/*.{ts,tsx}'], apart('bridge')),
  Object.entries(layers).map(layerRule),
  restrict(['app/web-app/**'], apart('bridge'), {
    regex: '^(\\.\\./)+(commands|faust|workers|workspace|link)/',
    allowTypeImports: true,
    message: 'An exported patch carries no compiler and no workspace.',
  }),
  restrict(['bridge/**'], apart('app')),
  restrict(['shared/**'], apart('app'), apart('bridge'), {
    regex: '^(?!zod$|\\.)',
    message: 'shared/ imports only zod.',
  }),
);
