import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { computeAnimationFingerprint, computeImageFingerprint } from '../../src/platform/node/fingerprint.ts';

test('computeAnimationFingerprint hashes the package version and a record with fixed keys', () => {
  const job = { size: { height: 9, width: 16 }, samples: 2, preset: { scene: 'mandelbrot' }, unrelated: 1 };
  const record = `{"version":"${manifest.version}","settings":{"preset":{"scene":"mandelbrot"},"size":[16,9],"samples":2,"frameByFrame":false}}`;
  expect(computeAnimationFingerprint(job)).toBe(createHash('sha256').update(record).digest('hex'));
});

test.for([
  { preset: { scene: 'mandelbrot' } },
  { size: { width: 9, height: 16 } },
  { samples: 3 },
  { format: 'exr' },
  { isTransparent: true },
])('the fingerprints of an image and of an animation change with %j', (change) => {
  const job = { preset: { scene: 'mandelbox' }, size: { width: 16, height: 9 }, samples: 2, format: 'png' };
  expect(computeImageFingerprint({ ...job, ...change }, false)).not.toBe(computeImageFingerprint(job, false));
  expect(computeAnimationFingerprint({ ...job, ...change })).not.toBe(computeAnimationFingerprint(job));
});
