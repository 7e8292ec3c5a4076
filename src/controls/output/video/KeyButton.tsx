import { Diamond } from 'lucide-react';
import type { MouseEvent, ReactNode } from 'react';
import { hasSameValues, isWithinLane, toLaneId } from '../../../animation/lanes.ts';
import { NON_ANIMATED_KEYS } from '../../../presets/keyframes.ts';
import { usePresetStore } from '../../../state/store.ts';
import type { InputNode } from '../../panel/parameter-tree.ts';
import { deleteKey, findKey, setKey, useLanes } from './key-edits.ts';
import { usePlayhead } from './playhead.ts';

/** Keys a row of the panel at the playhead. It is filled, and removes the key, if that has the row's value already. */
export function KeyButton({ node }: { node: InputNode }): ReactNode {
  const lanes = useLanes();
  const path = node.type === 'slot' ? node.path.slice(0, -1) : node.path;
  const lane = lanes.find(({ id }) => isWithinLane(path.join('.'), id));
  const laneId = lane?.id ?? toLaneId(path);
  const key = usePlayhead(({ time }) => findKey(lanes, laneId, time));
  const isKeyed = usePresetStore(({ preset }) => key !== undefined && hasSameValues(laneId, key.preset, preset));
  if (node.type === 'newSlot' || NON_ANIMATED_KEYS.includes(String(path[0]))) return null;

  function toggleKey(event: MouseEvent): void {
    event.preventDefault();
    if (isKeyed) deleteKey(laneId, key!.time);
    else setKey(laneId);
  }

  return (
    <button
      type="button"
      className="row-button key-button"
      aria-label={`Key ${node.label}`}
      aria-pressed={isKeyed}
      data-animated={lane !== undefined}
      title={isKeyed ? 'Remove this key' : 'Key this value at the playhead'}
      // A number's label starts a drag.
      onPointerDown={(event) => event.stopPropagation()}
      onClick={toggleKey}
    >
      <Diamond size={10} aria-hidden />
    </button>
  );
}
