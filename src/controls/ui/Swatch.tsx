import type { ReactNode } from 'react';
import type { Palette } from '../../presets/palette.ts';

export function Swatch({ palette: { stops, blend } }: { palette: Palette }): ReactNode {
  const sortedStops = stops.toSorted((a, b) => a.position - b.position);
  const [first, last] = [sortedStops[0]!, sortedStops.at(-1)!];
  const wrappedStops = [
    { ...last, position: last.position - 1 },
    ...sortedStops,
    { ...first, position: first.position + 1 },
  ];
  const colourStops = wrappedStops.map(({ colour, position }) => `${colour} ${100 * position}%`).join();
  return <div className="swatch" style={{ background: `linear-gradient(to right in ${blend}, ${colourStops})` }} />;
}
