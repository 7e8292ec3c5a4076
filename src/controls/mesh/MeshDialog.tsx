import { useMemo, type ReactNode } from 'react';
import { create } from 'zustand';
import { getCameraPosition } from '../../camera/camera-distance.ts';
import { getImagePlaneHeight } from '../../camera/projection.ts';
import { getDevice } from '../../materials/gpu/buffer.ts';
import { roundSignificant } from '../../math/scalars.ts';
import { expandBounds, mapAxes, type Bounds } from '../../mesh/grid.ts';
import { meshOptionsSchema, type MeshOptions } from '../../mesh/options.ts';
import { writeMesh } from '../../output/mesh/write-mesh.ts';
import { InputError } from '../../parameters/input-error.ts';
import { validate } from '../../parameters/validate.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';
import type { Host } from '../../renderers/host.ts';
import type { MandelboxRenderer } from '../../renderers/mandelbox/renderer.ts';
import { getActiveRenderer, useCanvasStore } from '../../state/canvas.ts';
import { usePresetStore } from '../../state/store.ts';
import { DirectoryField } from '../output/DirectoryField.tsx';
import { runExport } from '../output/exports.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { NumberField } from '../ui/NumberField.tsx';
import { MeshFields } from './MeshFields.tsx';
import { MeshPreview } from './MeshPreview.tsx';
import { useMeshSettings } from './settings.ts';
import { useMeshPreview } from './use-mesh-preview.ts';
import './mesh.css';

const COUNT_FORMAT = new Intl.NumberFormat('en', { maximumSignificantDigits: 2 });

interface BoundsChoice {
  bounds: Bounds;
  /** The bounds that the preview's camera shows. Editing `bounds` leaves them unchanged. */
  framed: Bounds;
}

/** Outlives the dialog, which a save, Escape and a device loss all unmount. Without one, the mesher fits the bounds. */
const useBoundsChoice = create<{ preset?: MandelboxPreset; choice?: BoundsChoice }>(() => ({}));

export function MeshDialog({ onClose }: { onClose(): void }): ReactNode {
  const preset = usePresetStore((state) => state.preset);
  const host = useCanvasStore((state) => state.host);
  return host && preset.scene === 'mandelbox' && <MeshEditor host={host} preset={preset} onClose={onClose} />;
}

function MeshEditor({ host, preset, onClose }: { host: Host; preset: MandelboxPreset; onClose(): void }): ReactNode {
  const storedOptions = useMeshSettings((settings) => settings.options);
  const chosen = useBoundsChoice((state) => (state.preset === preset ? state.choice : undefined));
  const setChosen = (choice?: BoundsChoice): void => useBoundsChoice.setState({ preset, choice });
  const options = useMemo(() => ({ ...storedOptions, bounds: chosen?.bounds }), [storedOptions, chosen]);
  const { preview, error, isBusy } = useMeshPreview(host.gpuRenderer, preset, options);
  const [bounds, framed] = [chosen?.bounds ?? preview?.bounds, chosen?.framed ?? preview?.bounds];
  const editBounds = (next: Bounds): void =>
    setChosen({ bounds: validate(meshOptionsSchema, { bounds: next }).bounds!, framed: framed! });

  async function selectView(): Promise<void> {
    const viewBounds = await getViewBounds(preset);
    setChosen({ bounds: viewBounds, framed: viewBounds });
  }

  function save(): Promise<void> {
    onClose();
    return saveMesh(preset, options);
  }

  return (
    <Dialog
      title="Mesh"
      isWide
      onClose={onClose}
      actions={<Button label="Save mesh" variant="primary" onClick={save} />}
    >
      <div className="mesh-editor">
        <div className="stack">
          <figure aria-label="Mesh preview" aria-busy={isBusy}>
            {bounds && (
              <MeshPreview
                device={getDevice(host.gpuRenderer)}
                geometry={error ? undefined : preview?.geometry}
                bounds={bounds}
                framedBounds={framed!}
                onBoundsChange={editBounds}
              />
            )}
          </figure>
          <p className={error ? 'mesh-error' : 'text-muted'} role="status">
            {' '}
            {error ?? (preview ? describePreview(preview.triangleCount) : 'Sampling the shape…')}{' '}
          </p>
        </div>
        <div className="stack">
          <MeshFields />
          <div className="row">
            <Button label="Whole shape" onClick={() => setChosen(undefined)} />
            <Button label="This view" onClick={selectView} />
          </div>
          {bounds && <BoundsFields bounds={bounds} onChange={editBounds} />}
          <DirectoryField />
        </div>
      </div>
    </Dialog>
  );
}

function describePreview(triangleCount: number): string {
  const count = COUNT_FORMAT.format(triangleCount);
  return `A coarse preview: drag to orbit, or drag a handle to move a face. The file will have roughly ${count} triangles.`;
}

function BoundsFields({ bounds, onChange }: { bounds: Bounds; onChange(bounds: Bounds): void }): ReactNode {
  return ['X', 'Y', 'Z'].map((name, axis) => (
    <div key={name} className="row">
      {name}
      {(['min', 'max'] as const).map((side) => (
        <NumberField
          key={side}
          aria-label={`${name} ${side}`}
          value={roundSignificant(bounds[side][axis]!)}
          step={(bounds.max[axis]! - bounds.min[axis]!) / 50}
          onCommit={(value) => onChange({ ...bounds, [side]: bounds[side].with(axis, value) })}
        />
      ))}
    </div>
  ));
}

/** Returns a cube as high as the view, around the surface at its centre. */
async function getViewBounds(preset: MandelboxPreset): Promise<Bounds> {
  const { toTarget } = await getActiveRenderer<MandelboxRenderer>('mandelbox')!.pickSurface([0, 0]);
  if (!toTarget) throw new InputError('There is no surface at the centre of the view.');
  const centre = mapAxes((axis) => getCameraPosition(preset)[axis] + toTarget[axis]);
  return expandBounds({ min: centre, max: centre }, (Math.hypot(...toTarget) * getImagePlaneHeight(preset.camera)) / 2);
}

function saveMesh(preset: MandelboxPreset, options: MeshOptions): Promise<void> {
  const { format } = useMeshSettings.getState();
  return runExport({
    label: 'Mesh',
    preset,
    extension: `.${format}`,
    async write({ host, signal }, destination, onProgress) {
      await writeMesh(
        { gpuRenderer: host.gpuRenderer, signal, onProgress },
        { preset, options, format },
        destination.write,
      );
    },
  });
}
