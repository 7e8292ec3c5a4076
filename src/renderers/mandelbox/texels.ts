// A read-back has four values per pixel. These loops are many times as fast as a typed array's `filter` and `map`.

export function extractRgb(texels: Float32Array): Float32Array {
  const rgb = new Float32Array(3 * (texels.length / 4));
  for (let source = 0, target = 0; target < rgb.length; source += 4)
    for (let channel = 0; channel < 3; channel++) rgb[target++] = texels[source + channel]!;
  return rgb;
}

/** Returns the depths in `component` of each texel, multiplied by `unit`. A miss stays −1. */
export function extractDepths(texels: Float32Array, component: number, unit: number): Float64Array {
  const depths = new Float64Array(texels.length / 4);
  for (let index = 0; index < depths.length; index++) {
    const depth = texels[4 * index + component]!;
    depths[index] = depth < 0 ? -1 : depth * unit;
  }
  return depths;
}
