import { createPlugin } from 'leva/plugin';
import type { ReactNode } from 'react';
import { setParameter } from '../../../state/store.ts';
import { pickAndOpenEnvironment } from '../../files/open.ts';
import { Button } from '../../ui/Button.tsx';
import { normalizeInput, sanitizeValue, useParameterInput } from './parameter-plugin.ts';

function EnvironmentInput(): ReactNode {
  const { node, value } = useParameterInput<string>();
  return (
    <div className="row choices" role="group" aria-label={node.label}>
      <Button label="Sky" isOn={!value} onClick={() => setParameter(node.path, '')} />
      <Button label="Open .hdr or .exr" isOn={Boolean(value)} onClick={pickAndOpenEnvironment} />
    </div>
  );
}

export const environmentPlugin = createPlugin({
  component: EnvironmentInput,
  normalize: normalizeInput,
  sanitize: sanitizeValue,
});
