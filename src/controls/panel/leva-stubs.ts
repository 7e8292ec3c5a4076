// vite.config.ts gives Leva this module in place of react-dropzone and Radix's tooltip. Only Leva's image input and
// its `hint` option need those, and the panel uses neither.
export { Fragment as Provider } from 'react';

function throwExcludedError(): never {
  throw new Error('Leva’s image input and `hint` option need libraries that vite.config.ts excludes from the build');
}

export {
  throwExcludedError as Arrow,
  throwExcludedError as Content,
  throwExcludedError as Root,
  throwExcludedError as Trigger,
  throwExcludedError as useDropzone,
};
