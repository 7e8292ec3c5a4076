import { clamp } from 'es-toolkit';
import { Vector3 } from 'three';
import { roundSignificant } from '../../math/scalars.ts';
import { marchingParameter } from '../../presets/mandelbox/marching.ts';
import { getForward, getHorizontalAxes, createYawPitchRoll } from '../../camera/pose.ts';
import { computeCameraDistance } from '../../camera/camera-distance.ts';
import { editPreset, getScenePreset } from '../../state/store.ts';
import { useKeyPress, useKeysHeld } from '../keys/use-keys.ts';
import { getCamera, getUp, flyInDirection, applyRotation, formatSpeed, useFlightStore } from './camera-controller.ts';
import { showKeyFeedback } from './KeyFeedback.tsx';
import { resetMarching } from './reset.ts';

const TRANSLATION_ACTIONS = ['forward', 'back', 'left', 'right', 'up', 'down', 'ahead'] as const;
const ROTATION_ACTIONS = ['turnLeft', 'turnRight', 'pitchUp', 'pitchDown', 'rollLeft', 'rollRight'] as const;

/** The yaw and pitch rate is proportional to the field of view, so the image moves at the same rate at any `fov`. */
const TURN_FOVS_PER_SECOND = 0.9;
const ROLL_RADIANS_PER_SECOND = 1;
const MAX_SPEED_MULTIPLIER = 64;
const MARCHING_FACTOR = 1.25;

const MARCHING_PARAMETER_NAMES = ['stepSize', 'hitEpsilon', 'normalEpsilon'] as const;

type MarchingParameterName = (typeof MARCHING_PARAMETER_NAMES)[number];

export function useFlightKeys(): void {
  useKeysHeld(ROTATION_ACTIONS, (getAxis, seconds) => {
    const camera = getCamera();
    const angle = (clamp(camera.fov, 2, 120) * Math.PI * TURN_FOVS_PER_SECOND * seconds) / 180;
    const roll = getAxis('rollLeft', 'rollRight') * ROLL_RADIANS_PER_SECOND * seconds;
    applyRotation(
      createYawPitchRoll(
        camera,
        getUp(),
        getAxis('turnLeft', 'turnRight') * angle,
        getAxis('pitchUp', 'pitchDown') * angle,
        roll,
      ),
    );
  });

  useKeysHeld(TRANSLATION_ACTIONS, (getAxis, seconds) => {
    const camera = getCamera();
    const up = getUp();
    const { right, forward } = getHorizontalAxes(camera, up);
    const direction = new Vector3()
      .addScaledVector(up, getAxis('up', 'down'))
      .addScaledVector(forward, getAxis('forward', 'back'))
      .addScaledVector(right, getAxis('right', 'left'))
      .addScaledVector(getForward(camera), getAxis('ahead', 'back') > 0 ? 1 : 0);
    flyInDirection(direction.normalize(), seconds);
  });

  useKeyPress('slower', () => scaleSpeed(1 / 2));
  useKeyPress('faster', () => scaleSpeed(2));
  useKeyPress('orbit', toggleOrbit);
  useKeyPress('autoIterations', toggleAutoIterations);
  useKeyPress('smallerStep', () => scaleMarchingParameter('stepSize', 1 / MARCHING_FACTOR));
  useKeyPress('largerStep', () => scaleMarchingParameter('stepSize', MARCHING_FACTOR));
  useKeyPress('smallerHit', () => scaleMarchingParameter('hitEpsilon', 1 / MARCHING_FACTOR));
  useKeyPress('largerHit', () => scaleMarchingParameter('hitEpsilon', MARCHING_FACTOR));
  useKeyPress('smallerNormal', () => scaleMarchingParameter('normalEpsilon', 1 / MARCHING_FACTOR));
  useKeyPress('largerNormal', () => scaleMarchingParameter('normalEpsilon', MARCHING_FACTOR));
  useKeyPress('resetMarch', () => {
    editPreset('mandelbox', (preset) => ({ marching: resetMarching(preset) }));
    showKeyFeedback(MARCHING_PARAMETER_NAMES.map(formatMarchingParameter).join(' · '));
  });
}

export const toggleOrbit = (): void => useFlightStore.setState(({ isOrbiting }) => ({ isOrbiting: !isOrbiting }));

function scaleSpeed(factor: number): void {
  useFlightStore.setState(({ speedMultiplier }) => ({
    speedMultiplier: clamp(speedMultiplier * factor, 1 / MAX_SPEED_MULTIPLIER, MAX_SPEED_MULTIPLIER),
  }));
  showKeyFeedback(formatSpeed(useFlightStore.getState().speedMultiplier));
}

function toggleAutoIterations(): void {
  editPreset('mandelbox', (preset) => ({
    iterations: preset.iterations === 'auto' ? computeCameraDistance(preset).iterations : ('auto' as const),
  }));
}

const formatMarchingParameter = (name: MarchingParameterName): string =>
  `${marchingParameter.fields[name].label} ${roundSignificant(getScenePreset('mandelbox').marching[name], 3)}`;

function scaleMarchingParameter(name: MarchingParameterName, factor: number): void {
  const { min, max } = marchingParameter.fields[name];
  editPreset('mandelbox', (preset) => {
    const value = clamp(preset.marching[name] * factor, min, max);
    return { marching: { ...preset.marching, [name]: roundSignificant(value, 12) } };
  });
  showKeyFeedback(formatMarchingParameter(name));
}
