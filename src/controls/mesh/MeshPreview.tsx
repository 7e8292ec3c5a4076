import { OrbitControls } from '@react-three/drei';
import { Canvas, extend, useThree } from '@react-three/fiber';
import { useEffect, useMemo, type ReactNode } from 'react';
import {
  Box3Helper,
  DirectionalLight,
  HemisphereLight,
  MeshBasicMaterial,
  MeshStandardMaterial,
  SphereGeometry,
  Vector3,
  WebGPURenderer,
  type BufferGeometry,
} from 'three/webgpu';
import { getLongestSide, type Bounds } from '../../mesh/grid.ts';
import { NO_SHADOW_MAPS } from '../../scenes/FractalCanvas.tsx';
import { BoundsBox } from './BoundsBox.tsx';

// The build gives Fiber only the classes that the viewport needs.
extend({ Box3Helper, DirectionalLight, HemisphereLight, MeshBasicMaterial, MeshStandardMaterial, SphereGeometry });

/** In longest sides of the bounds, from their centre. */
const CAMERA_OFFSET = new Vector3(1.5, 1.2, 2.2);

interface MeshPreviewProps {
  device: GPUDevice;
  geometry?: BufferGeometry;
  bounds: Bounds;
  /** The bounds that the camera was last set to show. */
  framedBounds: Bounds;
  onBoundsChange(bounds: Bounds): void;
}

export function MeshPreview({ device, geometry, bounds, framedBounds, onBoundsChange }: MeshPreviewProps): ReactNode {
  const createRenderer = ({ canvas }: { canvas: unknown }): Promise<WebGPURenderer> =>
    new WebGPURenderer({ device, canvas: canvas as HTMLCanvasElement, antialias: true }).init();
  return (
    <Canvas gl={createRenderer} frameloop="demand" shadows={NO_SHADOW_MAPS} flat>
      <OrbitCamera bounds={framedBounds} />
      <hemisphereLight args={['#ffffff', '#30343c', 1.2]} />
      <directionalLight position={[2, 4, 3]} intensity={2} />
      <directionalLight position={[-3, -1, -2]} intensity={0.9} />
      {geometry && (
        <mesh geometry={geometry}>
          <meshStandardMaterial vertexColors roughness={0.6} />
        </mesh>
      )}
      <BoundsBox bounds={bounds} onChange={onBoundsChange} />
    </Canvas>
  );
}

/** Frames `bounds` whenever they change, and disposes the canvas's renderer, which Fiber does not. */
function OrbitCamera({ bounds }: { bounds: Bounds }): ReactNode {
  const { camera, gl, invalidate } = useThree();
  const centre = useMemo(() => new Vector3(...bounds.min).lerp(new Vector3(...bounds.max), 0.5), [bounds]);
  useEffect(() => {
    const size = getLongestSide(bounds);
    Object.assign(camera, { fov: 35, near: size / 100, far: size * 100 }).updateProjectionMatrix();
    camera.position.copy(centre).addScaledVector(CAMERA_OFFSET, size);
    camera.lookAt(centre);
    invalidate();
  }, [camera, invalidate, bounds, centre]);
  useEffect(() => () => gl.dispose(), [gl]);
  return <OrbitControls makeDefault enableDamping={false} target={centre} />;
}
