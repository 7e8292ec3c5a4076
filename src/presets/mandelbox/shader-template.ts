import { mandelbox, type Mandelbox } from '../../formulas/3d/catalogue/boxes/mandelbox.ts';
import { getDefault, defineGroup } from '../../parameters/declare.ts';

const DEFAULT_BOX = getDefault(defineGroup({ label: '', help: '' }, mandelbox.fields)) as Mandelbox;

/** The shader editor's initial code: WGSL for a Mandelbox with these parameters. */
export function createShaderTemplate({
  scale,
  foldingLimit,
  minRadius2,
  fixedRadius2,
}: Mandelbox = DEFAULT_BOX): string {
  return `// estimate() returns the distance from a point to the surface, or less.
// \`iterations\` comes from the panel, and \`trap\` is the orbit trap, for colouring.

const scale = ${scale}; // slider -3 to 3
const foldingLimit = ${foldingLimit}; // slider 0 to 3
const minRadius2 = ${minRadius2}; // slider 0.01 to 2
const fixedRadius2 = ${fixedRadius2}; // slider 0.01 to 4

fn estimate(point: vec3f) -> f32 {
  var z = point;
  var dr = 1.0;
  for (var n = 0; n < iterations; n++) {
    z = 2 * clamp(z, vec3f(-foldingLimit), vec3f(foldingLimit)) - z;
    let r2 = dot(z, z);
    let k = fixedRadius2 / select(min(r2, fixedRadius2), minRadius2, r2 < minRadius2);
    z = scale * k * z + point;
    dr = abs(scale) * k * dr + 1;
    trap = min(trap, sqrt(r2));
    if (r2 > 1e4) { break; }
  }
  return length(z) / dr;
}
`;
}

/** The initial code of a WGSL step. */
export const STEP_TEMPLATE = `// iterate() returns the orbit's next point. c is its first point, or the Julia constant.
// Multiply \`derivative\` by the step's scale. Without it, the distance is estimated numerically.

const scale = 2.0; // slider -3 to 3
const fold = 1.0; // slider 0 to 3
const twist = 0.0; // slider -1 to 1

fn iterate(z: vec3f, c: vec3f) -> vec3f {
  let v = 2 * clamp(z, vec3f(-fold), vec3f(fold)) - z;
  let k = scale / clamp(dot(v, v), 0.25, 1);
  derivative = derivative * abs(k) + 1;
  let rotation = mat2x2f(cos(twist), sin(twist), -sin(twist), cos(twist));
  return k * vec3f(rotation * v.xy, v.z) + c;
}
`;
