// Regenerates the preset reference and its JSON Schema from the parameter declarations.
import { writeFileSync } from 'node:fs';
import { generateReferenceFiles } from './reference/files.ts';

for (const [path, text] of Object.entries(await generateReferenceFiles())) writeFileSync(path, text);
