import { onTestFinished } from 'vitest';
import { Exporter } from '../../src/output/exporter.ts';

/** Creates an exporter on a host from `openTestHost`, and disposes it when the test ends. */
export function openExporter(host, scene) {
  const exporter = new Exporter({ ...host }, scene);
  onTestFinished(() => exporter.dispose());
  return exporter;
}

/** Compares two arrays of 8-bit channels. */
export const computeMeanAbsoluteError = (a, b) =>
  a.reduce((sum, value, index) => sum + Math.abs(value - b[index]), 0) / b.length;
