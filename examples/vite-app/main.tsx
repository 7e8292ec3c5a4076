import { Canvas, useFrame } from '@react-three/fiber';
import { createRenderer, Fractal } from 'fractal-studio/react';
import { useRef, type ReactNode } from 'react';
import { createRoot } from 'react-dom/client';
import type { Group } from 'three';

const bulb = { version: 1, scene: 'mandelbox', formulas: [{ id: 'mandelbulb' }], iterations: 8 };
const seahorses = { version: 1, scene: 'mandelbrot', view: { re: '-0.7453', im: '0.1127', radius: '0.0065' } };

/** The moon passes in front of the fractal and behind it. */
function Planet(): ReactNode {
  const orbit = useRef<Group>(null);
  useFrame((_, seconds) => orbit.current?.rotateY(seconds));
  return (
    <Fractal preset={bulb} rotation-x={-1.2}>
      <group ref={orbit} rotation-x={1.3}>
        <mesh position-x={1.4} scale={0.25}>
          <sphereGeometry />
          <meshNormalMaterial />
        </mesh>
      </group>
    </Fractal>
  );
}

createRoot(document.getElementById('root')!).render(
  <Canvas gl={createRenderer} flat camera={{ position: [0, 0, 4.5], fov: 45 }}>
    <Planet />
    <Fractal preset={seahorses} width={640} height={360} position-z={-2} scale={4} />
  </Canvas>,
);
