// This runs before anything is installed, so it imports no package. It is JavaScript, so that an old Node can run it as
// far as the version check.
import '../src/cli/check-node-version.js';
import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';

/** @param {string} path */
const getModificationTime = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (getModificationTime('node_modules/.package-lock.json') < getModificationTime('package-lock.json')) {
  console.log('Installing the packages in package-lock.json…');
  execSync('npm ci --include=dev', { stdio: 'inherit' });
}
