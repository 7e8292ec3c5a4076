/** A step of Mandelbulb3D's march is (estimate − `epsilonBias`·epsilon)·`multiplier`. */
export function computeStepRule(raystep: number, shortensSteps = false): { multiplier: number; epsilonBias: number } {
  const multiplier = shortensSteps ? raystep ** 2 + 1.2 * raystep * (1 - raystep) : raystep;
  return { multiplier, epsilonBias: shortensSteps ? Math.min(0.9, Math.sqrt(multiplier)) : 0 };
}
