import { z } from 'zod';
import { defineCustom, defineOptional } from '../../parameters/declare.ts';

export const importedFileParameter = defineOptional(
  defineCustom(
    {
      label: 'Mandelbulb3D file',
      help: 'The imported file, in Mandelbulb3D’s text encoding. An export changes only the edited fields.',
    },
    z.string().regex(/^[./0-9A-Za-z]{2636}$/, 'expected the 2636 digits that an import wrote'),
  ),
);
