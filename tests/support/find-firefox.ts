import { spawnSync } from 'node:child_process';
import which from 'which';
import { isLavapipeInstalled } from './lavapipe.ts';

/** The oldest version that the tests are known to pass on. */
const MIN_FIREFOX_VERSION = 157;

export const FIREFOX = process.env.FIREFOX || which.sync('firefox', { nothrow: true });

const readFirefoxVersion = () => Number(/\d+/.exec(spawnSync(FIREFOX, ['--version'], { encoding: 'utf8' }).stdout));

/** Lists the requirements of the Firefox tests that are not installed. */
export const findMissingFirefoxRequirements = () => [
  ...(FIREFOX && readFirefoxVersion() >= MIN_FIREFOX_VERSION
    ? []
    : [`Firefox ${MIN_FIREFOX_VERSION} or newer (on PATH or in $FIREFOX)`]),
  ...(isLavapipeInstalled() ? [] : ['lavapipe (installed through micromamba)']),
];
