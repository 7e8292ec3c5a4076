import { useState, type ReactNode } from 'react';
import { Button } from '../controls/ui/Button.tsx';
import { Portal } from '../controls/ui/Portal.tsx';

/** The first pattern that matches the user agent selects the advice. */
const BROWSER_ADVICE: [browser: RegExp, advice: string][] = [
  [/Firefox/, 'Update Firefox. If that is not enough, open about:config and set dom.webgpu.enabled to true.'],
  [/Android/, 'Update Chrome, which has WebGPU on most phones with Android 12 or later.'],
  [
    /Linux.*Chrome/,
    'Update the browser and turn on graphics acceleration in its settings. On Linux, also enable “Unsafe WebGPU Support” and “Vulkan” at chrome://flags.',
  ],
  [
    /Chrome/,
    'Update the browser and turn on graphics acceleration in its settings; chrome://gpu says what is blocked.',
  ],
  [/Safari/, 'Safari has WebGPU from version 26: update the system.'],
];

function getBrowserAdvice(): string {
  if (!isSecureContext) return 'Browsers offer it only to secure pages: open this one through https or localhost.';
  const match = BROWSER_ADVICE.find(([browser]) => browser.test(navigator.userAgent));
  return match?.[1] ?? 'Open this page in a recent Chrome, Edge, Firefox or Safari.';
}

export function NoGpuNotice(): ReactNode {
  return (
    <div className="notice surface" role="alert">
      <h2>This browser has neither WebGPU nor WebGL2</h2>
      <p>Fractal Studio draws with WebGPU. {getBrowserAdvice()}</p>
    </div>
  );
}

/** Shown on mount. The button in the status line reopens it. */
export function WebGlNotice(): ReactNode {
  const [isOpen, setOpen] = useState(true);
  return (
    <>
      <Portal name="status">
        <button type="button" className="warning" onClick={() => setOpen(true)}>
          No WebGPU
        </button>
      </Portal>
      <Portal name="corner">
        {isOpen && (
          <section className="card surface stack webgl-notice" role="alert">
            <strong>This browser has no WebGPU</strong>
            <span>
              The studio is drawing with WebGL2. Deep zooms, deep flight, the image check, your own distance function,
              image export and video export are missing.
            </span>
            <span>{getBrowserAdvice()}</span>
            <Button label="Continue without it" onClick={() => setOpen(false)} />
          </section>
        )}
      </Portal>
    </>
  );
}

export function ReloadNotice({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="notice surface" role="alert">
      <h2>{title}</h2>
      <p>Your work is safe. {children}</p>
      <Button label="Try again" variant="primary" onClick={() => location.reload()} />
    </div>
  );
}
