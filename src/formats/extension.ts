import { InputError } from '../parameters/input-error.ts';

/** Returns the first of `extensions` that ends `fileName`, or throws an error that lists them. They have no leading dot. */
export function matchExtension<Extension extends string>(fileName: string, extensions: Extension[]): Extension {
  const extension = extensions.find((candidate) => fileName.toLowerCase().endsWith(`.${candidate}`));
  if (extension) return extension;
  throw new InputError(`cannot write ${JSON.stringify(fileName)}: the name must end in .${extensions.join(', .')}`);
}
