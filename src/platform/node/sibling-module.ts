import { extname } from 'node:path';

/** The modules beside this one are TypeScript when Node runs the source, and JavaScript in the bundle. */
export const resolveSibling = (baseName: string): URL => new URL(baseName + extname(import.meta.url), import.meta.url);
