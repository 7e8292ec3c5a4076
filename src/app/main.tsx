import '../platform/browser/polyfills.ts';
import { createRoot } from 'react-dom/client';
import '../controls/ui/theme.css';
import { resumeSession } from '../state/session.ts';
import { App } from './App.tsx';
import { studioConsole } from './console.ts';
import './layout.css';

await resumeSession();
createRoot(document.getElementById('root')!).render(<App />);
Object.assign(globalThis, { studio: studioConsole });
