/** Warnings that describe the export's method, and so are the same for every view that they apply to. */
export const EXPORT_NOTES = {
  stopSlot:
    'The second slot (Amazing Box, scale 1000000) ends the loop after the studio’s iterations, so the surface is as on screen. Full detail leaves it out.',
  fittedLighting:
    'Colours, lights and fog are fitted to this view, and are approximate: Mandelbulb3D shades in its own way.',
};
