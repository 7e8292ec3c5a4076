import { instantiateModule } from '../../bignum/wasm/module-builder.ts';
import { resolveIteration, type IterationSpec } from '../../formulas/2d/iteration-spec.ts';
import { BLA_STEP_FLOATS, type Chunk } from '../chunk.ts';
import { KernelCache } from '../kernel-cache.ts';
import { BLA_STEP_ROWS, ESCAPE_GAP_END_TAG, ESCAPE_GAP_TAG, ORBIT_END, POINT_WORDS } from '../reference-layout.ts';
import type { ChunkTrace, ReferenceRequest } from '../reference-tracer.ts';
import { TABLE_INPUT, TableEmitter } from './table-emitter.ts';

type ChunkKernel = (request: ReferenceRequest, trace: ChunkTrace) => Chunk;

const kernels = new KernelCache<ChunkKernel>();

/** Packs a traced chunk for the GPU, and builds its BLA table. It depends on no other chunk. */
export function buildChunk(request: ReferenceRequest, trace: ChunkTrace): Chunk {
  const spec = resolveIteration(request);
  return kernels.getOrCompile(spec, () => compileKernel(spec))(request, trace);
}

function compileKernel(spec: IterationSpec): ChunkKernel {
  const { builder, writer, input, records } = new TableEmitter(spec);
  const compiled = builder.compile(false);
  const { writePoints, writeTable } = instantiateModule(compiled);
  const { buffer } = compiled.memory;
  const [words, floats, doubles] = [new Uint32Array(buffer), new Float32Array(buffer), new Float64Array(buffer)];
  const [points, blaStepCounts] = [words.subarray(writer.points / 4), words.subarray(writer.blaStepCounts / 4)];

  function markOrbitEnd(pointIndex: number): void {
    const index = POINT_WORDS * pointIndex;
    if (points[index + 2]! >= ESCAPE_GAP_TAG) points[index + 2]! += ESCAPE_GAP_END_TAG - ESCAPE_GAP_TAG;
    else points[index + 3] = ORBIT_END;
  }

  return ({ chunkSteps, escapeRadius, usesBla }, { checkpoint: { firstStep }, orbits }) => {
    const orbitCount = orbits.length;
    const pointCount = orbitCount * Math.max(...orbits.map(({ stepCount, hasEnd }) => stepCount + Number(hasEnd)));
    // The points after an orbit's end must hold no links.
    points.fill(0, 0, POINT_WORDS * pointCount);
    // A chunk's BLA steps take at most as many bytes as its points.
    blaStepCounts.set([0, Math.floor((chunkSteps * orbitCount) / BLA_STEP_ROWS)]);
    doubles[(input + TABLE_INPUT.escapeRadius) / 8] = escapeRadius;
    for (const [orbitIndex, { runs, stepCount, hasEnd }] of orbits.entries()) {
      // The orbit of a Julia set's centre comes after the last phase's, and starts at phase 0.
      const firstPhase = (orbitIndex + firstStep) % spec.steps.length;
      words.set([orbitCount, orbitIndex, firstPhase], (input + TABLE_INPUT.orbitCount) / 4);
      let recordIndex = records / 8;
      for (const run of runs) {
        doubles.set(run, recordIndex);
        recordIndex += run.length;
      }
      writePoints!(stepCount + Number(hasEnd));
      if (hasEnd) markOrbitEnd(stepCount * orbitCount + orbitIndex);
      if (usesBla) writeTable!(stepCount);
    }
    const copyFloats = (address: number, length: number): Float32Array =>
      floats.slice(address / 4, address / 4 + length);
    return {
      firstPoint: firstStep * orbitCount,
      points: points.slice(0, POINT_WORDS * pointCount),
      folds: copyFloats(writer.folds, 2 * spec.foldCount * pointCount),
      blaSteps: copyFloats(writer.blaSteps, BLA_STEP_FLOATS * blaStepCounts[0]!),
    };
  };
}
