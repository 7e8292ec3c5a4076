import { useEffect, useRef, useState, type ReactNode } from 'react';
import { importPreset } from '../../formats/files.ts';
import { createSourceDirectory, listFormulaSources } from '../../formats/mandelbulb3d/directory.ts';
import type { Size } from '../../math/geometry.ts';
import type { MandelboxPreset, Preset } from '../../presets/preset.ts';
import { hasWebGpu, useCanvasStore } from '../../state/canvas.ts';
import { formatError } from '../../state/error-messages.ts';

const MAX_SIZE: Size = { width: 400, height: 300 };
const SAMPLE_COUNT = 2;
const CAPTIONS = ['This view', 'The export, shaded as Mandelbulb3D does'];

interface ExportPreviewProps {
  view: Preset;
  /** The export's size. */
  size: Size;
  /** The exported file, or undefined while it is being written. */
  bytes?: Uint8Array;
}

function fitSize({ width, height }: Size): Size {
  const scale = Math.min(MAX_SIZE.width / width, MAX_SIZE.height / height);
  return { width: Math.ceil(width * scale), height: Math.ceil(height * scale) };
}

/** Imports the export of `view`, with the formula files and the maps that `view` carries. */
async function reimportFile(bytes: Uint8Array, { formulas, maps }: MandelboxPreset): Promise<Preset> {
  const { preset } = await importPreset(bytes, '', { directory: createSourceDirectory(listFormulaSources(formulas)) });
  return { ...(preset as MandelboxPreset), maps };
}

async function renderPresets(
  presets: Preset[],
  frame: Size,
  canvases: HTMLCanvasElement[],
  signal: AbortSignal,
): Promise<void> {
  const { withExporter } = await import('../../platform/browser/exporter.ts');
  await withExporter('mandelbox', signal, async (exporter) => {
    for (const [index, preset] of presets.entries()) {
      const { rgba } = await exporter.renderTile(preset, {
        frame,
        tile: { x: 0, y: 0, ...frame },
        samples: SAMPLE_COUNT,
      });
      const context = Object.assign(canvases[index]!, { ariaBusy: 'false' }).getContext('2d')!;
      context.putImageData(new ImageData(new Uint8ClampedArray(rgba.buffer), frame.width), 0, 0);
    }
  });
}

/** Shows a 3D view beside the image of its exported file. */
export function ExportPreview({ view, size, bytes }: ExportPreviewProps): ReactNode {
  const canRender = useCanvasStore(hasWebGpu);
  const container = useRef<HTMLDivElement>(null);
  const [errorMessage, setErrorMessage] = useState<string>();

  useEffect(() => {
    const canvases = [...(container.current?.querySelectorAll('canvas') ?? [])];
    for (const canvas of canvases) canvas.ariaBusy = 'true';
    if (!bytes || !canRender) return;
    const controller = new AbortController();
    reimportFile(bytes, view as MandelboxPreset)
      .then((preset) => renderPresets([view, preset], fitSize(size), canvases, controller.signal))
      .then(
        () => setErrorMessage(undefined),
        (error: unknown) => controller.signal.aborted || setErrorMessage(formatError(error)),
      );
    return () => controller.abort();
  }, [view, size, bytes, canRender]);

  if (!canRender) return <p>The preview needs WebGPU, which this browser does not offer.</p>;
  return (
    <>
      <div ref={container} className="export-preview">
        {CAPTIONS.map((caption) => (
          <figure key={caption}>
            <canvas role="img" aria-label={caption} {...fitSize(size)} />
            <figcaption>{caption}</figcaption>
          </figure>
        ))}
      </div>
      {errorMessage && <p role="alert">The preview failed: {errorMessage}</p>}
    </>
  );
}
