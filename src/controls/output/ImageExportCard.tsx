import { ScanSearch } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Size } from '../../math/geometry.ts';
import { dpiParameter, imageFormats, type ImageFormatId } from '../../output/encoders/image-formats.ts';
import { validate } from '../../parameters/validate.ts';
import { DEFAULT_IMAGE } from '../../presets/image.ts';
import { getDisplayedPreset } from '../../state/canvas.ts';
import { getExportedPreset } from '../../state/exported-preset.ts';
import { editPreset, useScene } from '../../state/store.ts';
import { Button } from '../ui/Button.tsx';
import { ChoiceField } from '../ui/ChoiceField.tsx';
import { NumberField } from '../ui/NumberField.tsx';
import { useExportSize } from './export-size.ts';
import { ExportCard } from './ExportCard.tsx';
import { DirectoryField } from './DirectoryField.tsx';
import { getFormatNames, TransparencyField } from './FormatFields.tsx';
import { Magnifier } from './Magnifier.tsx';
import { saveImage } from './save-image.ts';
import { resolveImageSettings, useOutputSettings } from './settings.ts';

const SIZE_PRESETS: Record<string, Size> = {
  'Full HD': DEFAULT_IMAGE,
  '4K': { width: 3840, height: 2160 },
  '8K': { width: 7680, height: 4320 },
  Square: { width: 4096, height: 4096 },
  'A4 at 300 DPI': { width: 2480, height: 3508 },
  'A3 at 300 DPI, wide': { width: 4961, height: 3508 },
  'A1 at 300 DPI': { width: 7016, height: 9933 },
  '36 × 24 in at 300 DPI': { width: 10_800, height: 7200 },
};

const CENTIMETRES_PER_INCH = 2.54;

export function ImageExportCard({ onClose }: { onClose(): void }): ReactNode {
  const [size, setSize] = useExportSize('imageSize');
  const [hasMagnifier, setHasMagnifier] = useState(false);
  const { pictureFormat, dpi } = useOutputSettings();
  const scene = useScene();
  const { format } = resolveImageSettings(pictureFormat, scene);
  const [width, height] = [size.width, size.height].map((pixels) => ((CENTIMETRES_PER_INCH * pixels) / dpi).toFixed(1));
  const setDpi = (value: number): void =>
    void useOutputSettings.setState({ dpi: validate(dpiParameter.schema, value) });

  return (
    <ExportCard title="Image" size={size} sizePresets={SIZE_PRESETS} onResize={setSize} onClose={onClose}>
      <label className="labelled" title="Screenshots use this format too, unless it is the depth map">
        Format
        <ChoiceField
          label="Format"
          options={getFormatNames(Object.keys(imageFormats) as ImageFormatId[], scene)}
          value={format}
          onChange={(id) => useOutputSettings.setState({ pictureFormat: id as ImageFormatId })}
        />
      </label>
      <TransparencyField format={format} />
      <div className="labelled" title={dpiParameter.help}>
        DPI
        <div className="row">
          <NumberField aria-label="DPI" value={dpi} onCommit={setDpi} />
          <span className="text-muted paper-size">
            {width} × {height} cm
          </span>
        </div>
      </div>
      <DirectoryField />
      {scene === 'mandelbox' && (
        <Button
          label="Refine the surface to this size"
          title="The export has the surface detail of the screen. This refines both to the pixel size of the export."
          onClick={() => editPreset('mandelbox', () => ({ image: size, referenceSize: undefined }))}
        />
      )}
      <footer className="row">
        <Button
          label="Magnifier"
          icon={ScanSearch}
          isOn={hasMagnifier}
          onClick={() => setHasMagnifier(!hasMagnifier)}
        />
        <Button
          label="Save image"
          variant="primary"
          onClick={() => saveImage(getExportedPreset(getDisplayedPreset()), size)}
        />
      </footer>
      {hasMagnifier && <Magnifier size={size} />}
    </ExportCard>
  );
}
