// Measures a shape, renders it, and writes it as a mesh for a 3D printer.
import { createDistanceFunction, parsePreset } from 'fractal-studio';
import { exportImage, exportMesh } from 'fractal-studio/node';

const preset = parsePreset({
  version: 1,
  scene: 'mandelbox',
  formulas: [{ id: 'menger' }],
  iterations: 12,
  camera: { position: ['0', '0', '4'], quaternion: [0, 0, 0, 1] },
});

const getDistance = createDistanceFunction(preset);
console.log(`The camera is at least ${getDistance([0, 0, 4]).toFixed(2)} from the sponge.`);

await exportImage(preset, { output: 'sponge.png', width: 160, height: 90, samples: 2 });

const { triangleCount } = await exportMesh(preset, { output: 'sponge.stl', resolution: 64, millimetres: 60 });
console.log(`sponge.stl has ${triangleCount} triangles.`);
