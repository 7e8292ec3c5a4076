import { cpuOperations } from '../../src/formulas/3d/cpu-operations.ts';

const toColour = (channels) => channels.mul(0.4).add(0.5);

/** The functions that replaced the image maps when Mandelbulb3D's steps were recorded. */
export const createAnalyticMaps = ({ sin, cos, vector }) => ({
  sampleFlat(_mapNumber, point) {
    const { x, y } = point.mul(2 * Math.PI);
    return toColour(vector(sin(x).mul(cos(y)), cos(x), sin(y)));
  },
  sampleSphere: (_mapNumber, direction) => toColour(direction.div(direction.length())),
});

export const analyticMaps = createAnalyticMaps(cpuOperations);
