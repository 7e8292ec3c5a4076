import {
  AppWindow,
  Box,
  ClipboardCopy,
  CodeXml,
  Download,
  FileJson,
  Link,
  MapPin,
  Pyramid,
  Settings2,
} from 'lucide-react';
import { lazy, Suspense, useState, type ReactNode } from 'react';
import { hasWebGpu, useCanvasStore } from '../../state/canvas.ts';
import { EMBED_QUERY } from '../../state/link.ts';
import { useScene } from '../../state/store.ts';
import { Button } from '../ui/Button.tsx';
import { Menu } from '../ui/Menu.tsx';
import { Outlet } from '../ui/Portal.tsx';
import { copyAsJsx, copyForMandelbulb3D, copyLink, downloadPreset } from './export.ts';
import { Mandelbulb3DDialog } from './Mandelbulb3DDialog.tsx';

const MeshDialog = lazy(async () => ({ default: (await import('../mesh/MeshDialog.tsx')).MeshDialog }));

export function ExportMenu(): ReactNode {
  const scene = useScene();
  const [fullDetail, setFullDetail] = useState(false);
  const canExport = useCanvasStore(hasWebGpu);
  const [dialog, setDialog] = useState<'mandelbulb3d' | 'mesh'>();
  // A 2D file was dropped or pasted on a dialog of the 3D scene.
  if (dialog && scene !== 'mandelbox') setDialog(undefined);
  return (
    <>
      <Menu label="Export" icon={Download}>
        <Outlet name="export" />
        {scene === 'mandelbox' && (
          <Button label="Mesh…" icon={Pyramid} disabled={!canExport} onClick={() => setDialog('mesh')} />
        )}
        <hr />
        <Button label="Export preset" icon={FileJson} onClick={() => downloadPreset('.json')} />
        <Button label="Copy link" icon={Link} onClick={() => copyLink()} />
        <Button
          label="Copy link for an iframe"
          icon={AppWindow}
          title="A link that opens the view with no controls"
          onClick={() => copyLink(EMBED_QUERY)}
        />
        <Button label="Copy as JSX" icon={CodeXml} onClick={copyAsJsx} />
        <hr />
        {scene === 'mandelbox' ? (
          <>
            <Button label="Export for Mandelbulb3D" icon={Box} onClick={() => downloadPreset('.m3p', { fullDetail })} />
            <Button
              label="Copy for Mandelbulb3D"
              icon={ClipboardCopy}
              onClick={() => copyForMandelbulb3D({ fullDetail })}
            />
            <Button label="Mandelbulb3D options…" icon={Settings2} onClick={() => setDialog('mandelbulb3d')} />
          </>
        ) : (
          <>
            <Button label="Export for Kalles Fraktaler" icon={MapPin} onClick={() => downloadPreset('.kfr')} />
            <Button label="Export for Fraktaler 3" icon={MapPin} onClick={() => downloadPreset('.f3.toml')} />
          </>
        )}
      </Menu>
      <Suspense>{dialog === 'mesh' && <MeshDialog onClose={() => setDialog(undefined)} />}</Suspense>
      {dialog === 'mandelbulb3d' && (
        <Mandelbulb3DDialog
          fullDetail={fullDetail}
          onDetailChange={setFullDetail}
          onClose={() => setDialog(undefined)}
        />
      )}
    </>
  );
}
