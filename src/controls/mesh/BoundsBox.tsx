import { useThree, type ThreeEvent } from '@react-three/fiber';
import { useRef, type ReactNode } from 'react';
import { Box3, Vector3 } from 'three/webgpu';
import { getLongestSide, type Bounds } from '../../mesh/grid.ts';

const AXIS_COLOURS = ['#ff6b6b', '#69db7c', '#74c0fc'];
/** These are fractions of the longest side. */
const HANDLE_RADIUS = 0.035;
const MIN_SIDE = 0.02;
const MAX_DRAG = 10;

interface BoundsBoxProps {
  bounds: Bounds;
  onChange(bounds: Bounds): void;
}

/** The outline of `bounds`, with a handle that drags each face. */
export function BoundsBox({ bounds, onChange }: BoundsBoxProps): ReactNode {
  const box = new Box3(new Vector3(...bounds.min), new Vector3(...bounds.max));
  return (
    <>
      <box3Helper args={[box, '#9aa3b2']} />
      {[0, 1, 2].flatMap((axis) =>
        (['min', 'max'] as const).map((side) => (
          <FaceHandle key={side + axis} {...{ bounds, box, axis, side, onChange }} />
        )),
      )}
    </>
  );
}

function FaceHandle({
  bounds,
  box,
  axis,
  side,
  onChange,
}: BoundsBoxProps & { box: Box3; axis: number; side: keyof Bounds }): ReactNode {
  const getThree = useThree((three) => three.get);
  const isDragging = useRef(false);
  const longestSide = getLongestSide(bounds);
  const position = box.getCenter(new Vector3()).setComponent(axis, bounds[side][axis]!);

  function setDragging(event: ThreeEvent<PointerEvent>, value: boolean): void {
    event.stopPropagation();
    (event.target as Element)[value ? 'setPointerCapture' : 'releasePointerCapture'](event.pointerId);
    isDragging.current = value;
    Object.assign(getThree().controls!, { enabled: !value });
  }

  function moveFace({ ray }: ThreeEvent<PointerEvent>): void {
    if (!isDragging.current) return;
    const [opposite, direction] = side === 'max' ? [bounds.min[axis]!, 1] : [bounds.max[axis]!, -1];
    const getPoint = (distance: number): Vector3 =>
      position.clone().setComponent(axis, opposite + direction * distance * longestSide);
    const nearest = new Vector3();
    ray.distanceSqToSegment(getPoint(MIN_SIDE), getPoint(MAX_DRAG), undefined, nearest);
    onChange({ ...bounds, [side]: bounds[side].with(axis, nearest.getComponent(axis)) });
  }

  return (
    <mesh
      position={position}
      scale={HANDLE_RADIUS * longestSide}
      onPointerDown={(event) => setDragging(event, true)}
      onPointerUp={(event) => setDragging(event, false)}
      onPointerMove={moveFace}
    >
      <sphereGeometry />
      <meshBasicMaterial color={AXIS_COLOURS[axis]} />
    </mesh>
  );
}
