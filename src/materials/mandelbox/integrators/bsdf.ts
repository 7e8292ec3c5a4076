// Lambert plus GGX. Directions are in the basis of the normal.
import { float, If, mix, vec2, vec3 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { computeMean, sampleCap, sampleCircle } from './sampling.ts';
import { MIN_VIEW_COSINE, type SpecularAlbedo } from './specular-albedo.ts';

export interface Bsdf {
  /** `value` includes the cosine. `pdf` is the density of `sampleDirection` per solid angle. */
  evaluate(direction: Node<'vec3'>): { value: Node<'vec3'>; pdf: Node<'float'> };
  sampleDirection(random: Node<'vec2'>): Node<'vec3'>;
}

export interface SpecularMaterial {
  albedo: Node<'vec3'>;
  /** Of the dielectric, at normal incidence. */
  reflectance: Node<'float'>;
  metalness: Node<'float'>;
  roughness: Node<'float'>;
}

/** Below this reflectance at normal incidence, that at grazing incidence falls to 0 with it. */
const MIN_PHYSICAL_REFLECTANCE = 0.02;

function sampleCosine(random: Node<'vec2'>): Node<'vec3'> {
  return vec3(sampleCircle(random.y).mul(random.x.sqrt()), random.x.oneMinus().max(1e-8).sqrt()).toConst();
}

export const createLambertBsdf = (albedo: Node<'vec3'>): Bsdf => ({
  evaluate(direction) {
    const pdf = direction.z
      .max(0)
      .mul(1 / Math.PI)
      .toConst();
    return { value: albedo.mul(pdf), pdf };
  },
  sampleDirection: sampleCosine,
});

/**
 * The GGX lobe has height-correlated masking, and is scaled for multiple scattering (Turquin 2019). The Lambert lobe
 * receives the energy that it leaves, so a white surface reflects all light at any roughness.
 */
export function createGgxBsdf(material: SpecularMaterial, toViewer: Node<'vec3'>, table: SpecularAlbedo): Bsdf {
  const { albedo, reflectance, metalness, roughness } = material;
  const view = vec3(toViewer.xy, toViewer.z.max(MIN_VIEW_COSINE)).normalize().toConst();
  const alpha = roughness.pow2().toConst();
  const alpha2 = alpha.pow2().toConst();
  const factors = table.sampleFactors(view.z, roughness);
  const lostEnergyRatio = factors.x.add(factors.y).reciprocal().sub(1).toConst();
  // The reflectances at 0° and 90°, each scaled for multiple scattering.
  const dielectric = vec2(reflectance, reflectance.div(MIN_PHYSICAL_REFLECTANCE).min(1))
    .mul(reflectance.mul(lostEnergyRatio).add(1))
    .toConst();
  const metalScale = albedo.mul(lostEnergyRatio).add(1).toConst();
  const f0 = mix(vec3(dielectric.x), albedo.mul(metalScale), metalness).toConst();
  const f90 = mix(vec3(dielectric.y), metalScale, metalness).toConst();
  const specularAlbedo = f0.mul(factors.x).add(f90.mul(factors.y));
  const diffuseAlbedo = albedo.mul(metalness.oneMinus().mul(dielectric.dot(factors).oneMinus().max(0))).toConst();
  const specularMean = computeMean(specularAlbedo).toConst();
  const specularProbability = specularMean.div(specularMean.add(computeMean(diffuseAlbedo)).max(1e-6)).toConst();
  const computeRoot = (cosine: Node<'float'>): Node<'float'> => mix(alpha2, 1, cosine.pow2()).sqrt();
  const viewRoot = computeRoot(view.z).toConst();
  const lambert = createLambertBsdf(diffuseAlbedo);

  /** Samples the visible normals as a spherical cap (Dupuy and Benyoub 2023). */
  function sampleSpecular(random: Node<'vec2'>): Node<'vec3'> {
    const stretch = vec3(alpha, alpha, 1);
    const stretchedView = view.mul(stretch).normalize().toConst();
    const normal = sampleCap(random, stretchedView.z.add(1)).add(stretchedView).mul(stretch).normalize().toConst();
    return normal.mul(view.dot(normal).mul(2)).sub(view);
  }

  return {
    evaluate(direction) {
      const cosine = direction.z.max(0).toConst();
      const half = view
        .add(direction)
        .add(vec3(0, 0, 1e-9))
        .normalize()
        .toConst();
      // The sine comes from x and y: 1 − z² would cancel for a smooth surface.
      const distribution = alpha2
        .div(half.xy.dot(half.xy).add(half.z.pow2().mul(alpha2)).pow2().mul(Math.PI))
        .toConst();
      const visibility = cosine.mul(0.5).div(cosine.mul(viewRoot).add(view.z.mul(computeRoot(cosine))));
      const complement = view.dot(half).oneMinus().saturate().toConst();
      const fresnel = mix(f0, f90, complement.pow4().mul(complement));
      const diffuse = lambert.evaluate(direction);
      return {
        value: fresnel.mul(distribution.mul(visibility)).add(diffuse.value).toConst(),
        pdf: mix(diffuse.pdf, distribution.mul(0.5).div(view.z.add(viewRoot)), specularProbability).toConst(),
      };
    },
    sampleDirection(random) {
      const direction = vec3(0).toVar();
      If(random.x.lessThan(specularProbability), () => {
        direction.assign(sampleSpecular(rescaleX(random, float(0), specularProbability)));
      }).Else(() => {
        direction.assign(sampleCosine(rescaleX(random, specularProbability, float(1))));
      });
      return direction;
    },
  };
}

/** Maps x from the interval that selected a lobe back to [0, 1), which keeps the points stratified. */
const rescaleX = (random: Node<'vec2'>, low: Node<'float'>, high: Node<'float'>): Node<'vec2'> =>
  vec2(random.x.sub(low).div(high.sub(low)), random.y).toConst();
