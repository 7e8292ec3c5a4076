import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { COMMAND } from '../support/command.ts';

const MIN_MAJOR_VERSION = Number(/\d+/.exec(manifest.engines.node)[0]);

function runOnVersion(version, ...args) {
  const preload = `data:text/javascript,Object.defineProperty(process.versions, 'node', { value: '${version}' })`;
  return spawnSync(process.execPath, ['--import', preload, ...args], { encoding: 'utf8' });
}

test.for([COMMAND, 'scripts/install.js'])('%s refuses a Node older than package.json requires', (script) => {
  expect(runOnVersion(`${MIN_MAJOR_VERSION - 1}.9.0`, script, '--version')).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining(`Node ${MIN_MAJOR_VERSION} or newer is required`),
  });
});

test('the command runs on the oldest Node that package.json allows', () => {
  expect(runOnVersion(`${MIN_MAJOR_VERSION}.0.0`, COMMAND, '--version')).toMatchObject({ status: 0, stderr: '' });
});
