// The directional albedo of a GGX lobe, with which the BSDF conserves energy.
import { once } from 'es-toolkit';
import { texture, vec2 } from 'three/tsl';
import { DataTexture, HalfFloatType, LinearFilter, RGFormat, Vector3, type Node } from 'three/webgpu';

const TABLE_SIZE = 32;
const SAMPLE_COUNT = 256;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** Smaller cosines of the view direction, which a fractal's normals can have, are raised to this. */
export const MIN_VIEW_COSINE = 0.02;

/** Integrates over the visible normals, and returns the factors of the reflectances at 0° and 90°. */
function integrateLobe(viewCosine: number, alpha: number): [number, number] {
  const computeRoot = (cosine: number): number => Math.sqrt(alpha ** 2 + (1 - alpha ** 2) * cosine ** 2);
  const view = new Vector3(Math.sqrt(1 - viewCosine ** 2), 0, viewCosine);
  const stretch = new Vector3(alpha, alpha, 1);
  const [stretchedView, normal] = [view.clone().multiply(stretch).normalize(), new Vector3()];
  let [total, grazing] = [0, 0];
  for (let index = 0; index < SAMPLE_COUNT; index++) {
    const z = 1 - ((index + 0.5) / SAMPLE_COUNT) * (1 + stretchedView.z);
    const [radius, angle] = [Math.sqrt(1 - z * z), index * GOLDEN_ANGLE];
    normal
      .set(radius * Math.cos(angle), radius * Math.sin(angle), z)
      .add(stretchedView)
      .multiply(stretch)
      .normalize();
    const halfCosine = view.dot(normal);
    const lightCosine = 2 * halfCosine * normal.z - viewCosine;
    if (lightCosine <= 0) continue;
    const viewRoot = computeRoot(viewCosine);
    const weight =
      (lightCosine * (viewCosine + viewRoot)) / (lightCosine * viewRoot + viewCosine * computeRoot(lightCosine));
    total += weight / SAMPLE_COUNT;
    grazing += (weight * (1 - halfCosine) ** 5) / SAMPLE_COUNT;
  }
  return [total - grazing, grazing];
}

/** Columns are uniform in the square root of the view cosine, and rows in roughness. */
const computeTable = once(() => {
  const steps = Array.from({ length: TABLE_SIZE }, (_, index) => (index / (TABLE_SIZE - 1)) ** 2);
  const cells = steps.flatMap((alpha) =>
    steps.map((cosine) => integrateLobe(Math.max(cosine, 1e-3), Math.max(alpha, 1e-4))),
  );
  return new Uint16Array(Float16Array.from(cells.flat()).buffer);
});

export class SpecularAlbedo {
  private readonly texture = new DataTexture(computeTable(), TABLE_SIZE, TABLE_SIZE, RGFormat, HalfFloatType);

  constructor() {
    Object.assign(this.texture, { minFilter: LinearFilter, magFilter: LinearFilter, needsUpdate: true });
  }

  /** The lobe's albedo is x·F0 + y·F90. */
  sampleFactors(viewCosine: Node<'float'>, roughness: Node<'float'>): Node<'vec2'> {
    const uv = vec2(viewCosine.sqrt(), roughness)
      .mul(TABLE_SIZE - 1)
      .add(0.5)
      .div(TABLE_SIZE);
    return texture(this.texture, uv, 0).xy.toConst();
  }

  dispose(): void {
    this.texture.dispose();
  }
}
