import { readdirSync } from 'node:fs';
import { defineConfig, type OxlintOverride } from 'oxlint';

/** The directories of `src`, lowest layer first. A directory imports only from earlier layers, so never from a peer. */
const LAYERS = [
  ['math'],
  ['parameters'],
  ['bignum'],
  ['formulas'],
  ['presets'],
  ['camera'],
  ['shading'],
  ['animation'],
  ['perturbation'],
  ['mesh'],
  ['formats'],
  ['materials'],
  ['renderers'],
  ['output'],
  ['explore'],
  ['platform/node', 'platform/browser'],
  ['library/core'],
  ['library/node', 'library/react'],
  ['state'],
  ['scenes'],
  ['controls'],
  ['app', 'cli'],
];

/** Only these may import Node's modules, and other directories may not import them. */
const NODE_DIRECTORIES = ['platform/node', 'library/node', 'cli'];

for (const name of readdirSync(new URL('src', import.meta.url))) {
  const isListed = name.includes('.') || LAYERS.flat().some((directory) => directory.split('/')[0] === name);
  if (!isListed) throw new Error(`src/${name} is not in LAYERS, so its imports would not be checked`);
}

const getLayerIndex = (directory: string): number => LAYERS.findIndex((layer) => layer.includes(directory));

function createImportRestrictions(directory: string): OxlintOverride {
  const usesNode = NODE_DIRECTORIES.includes(directory);
  const usesReact = !usesNode && getLayerIndex(directory) > getLayerIndex('explore');
  const forbiddenDirectories = LAYERS.slice(getLayerIndex(directory))
    .flat()
    .filter((other) => other !== directory);
  const patterns = forbiddenDirectories.map((other) => ({
    // The path from platform/node to platform/browser omits their common parent.
    regex: `^(\\.\\./)+${other.replace(/^(\w+\/)/, '($1)?')}/`,
    message: `src/${directory} may import only from lower layers, and src/${other} is not one.`,
  }));
  if (!usesNode) {
    const regex = `^node:|^(\\.\\./)+(${NODE_DIRECTORIES.join('|')})/`;
    patterns.push({ regex, message: `src/${directory} runs in the browser, which lacks Node's modules.` });
  }
  if (!usesReact) {
    const regex = '^(react|leva|lucide-react|@react-three/)';
    patterns.push({ regex, message: `src/${directory} must run without React.` });
  }
  return { files: [`src/${directory}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

export default defineConfig({
  plugins: ['typescript', 'unicorn', 'oxc', 'import', 'react', 'vitest'],
  categories: { correctness: 'error' },
  rules: {
    'typescript/no-explicit-any': 'error',
    'import/no-cycle': 'error',
    eqeqeq: 'error',
    'prefer-const': 'error',
    'vitest/require-mock-type-parameters': 'off',
    'vitest/valid-expect': ['error', { maxArgs: 2 }],
    'vitest/expect-expect': ['error', { assertFunctionNames: ['expect*'] }],
  },
  overrides: [
    ...LAYERS.flat().map(createImportRestrictions),
    {
      files: ['src/**'],
      rules: { 'typescript/explicit-module-boundary-types': 'error', 'react/rules-of-hooks': 'error' },
    },
  ],
});
