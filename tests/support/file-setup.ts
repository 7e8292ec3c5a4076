// Runs before each test file.
import { flushCompileCache } from 'node:module';
import { afterAll } from 'vitest';
import '../../src/formulas/3d/index.ts';
import { shaderAllowlist } from '../../src/presets/mandelbox/shader-allowlist.ts';

shaderAllowlist.revokeAll();
// Node writes the cache on exit, which a killed worker does not reach.
afterAll(() => flushCompileCache());
