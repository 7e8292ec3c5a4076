import { Fragment, type ReactNode } from 'react';
import { galleryTitles, WEBGPU_ONLY_SLUGS } from '../../presets/gallery.ts';
import { zoomAbout } from '../../camera/navigation.ts';
import type { Preset, Scene } from '../../presets/preset.ts';
import { runAndReportErrors } from '../../state/notifications.ts';
import { replacePreset } from '../../state/replace-preset.ts';
import { hasWebGpu, useCanvasStore } from '../../state/canvas.ts';
import { useScene } from '../../state/store.ts';
import { Dialog } from '../ui/Dialog.tsx';
import './gallery.css';
import { fetchBundledPreset } from './bundled-presets.ts';

const HEADINGS = { mandelbrot: '2D', mandelbox: '3D' };

/** Gallery views are framed for landscape, so a portrait viewport zooms out by its aspect ratio. */
function fitToViewport(preset: Preset): Preset {
  if (preset.scene !== 'mandelbrot' || innerWidth >= innerHeight) return preset;
  return { ...preset, view: zoomAbout(preset.view, innerWidth / innerHeight, [0, 0]) };
}

export function GalleryDialog({ onClose }: { onClose(): void }): ReactNode {
  const scenes = new Set([useScene(), ...(Object.keys(HEADINGS) as Scene[])]);
  const canDrawDeepViews = useCanvasStore(hasWebGpu);
  const isTooDeep = (slug: string): boolean => !canDrawDeepViews && WEBGPU_ONLY_SLUGS.has(slug);

  async function openEntry(slug: string): Promise<void> {
    replacePreset(fitToViewport(await fetchBundledPreset(`gallery/${slug}.json`)));
    onClose();
  }

  return (
    <Dialog title="Gallery" onClose={onClose} isWide>
      {[...scenes].map((scene) => (
        <Fragment key={scene}>
          <h3>{HEADINGS[scene]}</h3>
          <div className="tiles">
            {Object.entries(galleryTitles[scene]).map(([slug, title]) => (
              <button
                key={slug}
                type="button"
                className="tile gallery-tile"
                disabled={isTooDeep(slug)}
                onClick={() => void runAndReportErrors(() => openEntry(slug))}
              >
                <img src={`gallery/${slug}.webp`} alt="" loading="lazy" />
                <span>{title}</span>
                {isTooDeep(slug) && <small>Too deep without WebGPU</small>}
              </button>
            ))}
          </div>
        </Fragment>
      ))}
    </Dialog>
  );
}
