// Synchronises the stored session and the URL fragment with the preset.
import { debounce, throttle } from 'es-toolkit';
import { InputError } from '../parameters/input-error.ts';
import { formatError } from './error-messages.ts';
import { getAnimatedPreset } from './exported-preset.ts';
import { getLinkChecksum, isEmbedded, isLink, openLink, writeLink } from './link.ts';
import { runAndReportErrors, showNotification, showError } from './notifications.ts';
import { parseOrArchive } from './saved-view.ts';
import { readSession, writeSharedSession, writeTabSession, type Session } from './session-storage.ts';
import { getCurrentPreset, usePresetStore } from './store.ts';

const SAVE_INTERVAL_MILLISECONDS = 500;
/** Safari throws after 100 calls of `history.replaceState` in 30 seconds. */
const LINK_DELAY_MILLISECONDS = 600;
const MAX_FRAGMENT_LENGTH = 100_000;
const MAX_REPLACED_CHECKSUMS = 64;

let lastWrittenFragment = '';
let replacedChecksums: string[] = [];
let isStorageFailing = false;
/** A tab that was only opened or reloaded must not overwrite the shared session, which another tab may have edited. */
let isEdited = false;

/** Opens the link in the URL, or else the last session, and then keeps both up to date. */
export async function resumeSession(): Promise<void> {
  if (isEmbedded()) return followEmbeddedLink();
  let isReturnVisit = false;
  try {
    isReturnVisit = await restoreSession();
    startAutosave();
  } catch (error) {
    // Autosave stays off, so that it cannot overwrite the unread session. The URL still preserves the view.
    showError(error);
  }
  startUrlSync();
  addEventListener('hashchange', () => {
    // `replaceState` fires no `hashchange`, so even `lastWrittenFragment` is now a link that the user has followed.
    lastWrittenFragment = '';
    replacedChecksums = [];
    void runAndReportErrors(syncWithUrl);
  });
  if (isReturnVisit || isLink(location.hash)) await runAndReportErrors(syncWithUrl);
}

async function followEmbeddedLink(): Promise<void> {
  async function showLink(): Promise<void> {
    if (isLink(location.hash)) await runAndReportErrors(() => openLink(location.hash));
  }
  addEventListener('hashchange', showLink);
  await showLink();
}

/** Returns whether there was a stored view. */
async function restoreSession(): Promise<boolean> {
  const session = await readSession();
  const preset = await parseOrArchive(session.preset, 'The last view');
  const parked = await parseOrArchive(session.parked, 'The last view of the other scene');
  usePresetStore.setState({ preset: preset ?? getCurrentPreset(), parked });
  lastWrittenFragment = isReloadOfReplacedLink(session) ? location.hash : (session.fragment ?? '');
  return preset !== undefined;
}

/** A reload requests the URL as it was at the start, although the page goes on updating it until the response arrives. */
function isReloadOfReplacedLink(session: Session): boolean {
  const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  return navigation?.type === 'reload' && session.replacedChecksums?.includes(getLinkChecksum(location.hash)) === true;
}

/** Edits without a key stay out of the keyframes, so that they can still become a keyframe after a reload. */
function saveSession(): void {
  const { preset, parked } = usePresetStore.getState();
  const session: Session = { preset, parked, fragment: lastWrittenFragment, replacedChecksums };
  Promise.all([writeTabSession(session), isEdited && writeSharedSession(session)]).then(
    () => (isStorageFailing = false),
    (error: unknown) => {
      if (!isStorageFailing) showError(error);
      isStorageFailing = true;
    },
  );
}

let scheduleSave = (): void => {};

function startAutosave(): void {
  const throttledSave = throttle(saveSession, SAVE_INTERVAL_MILLISECONDS, { edges: ['trailing'] });
  scheduleSave = throttledSave;
  usePresetStore.subscribe((state, previous) => {
    if (state.preset === previous.preset) return;
    isEdited = true;
    scheduleSave();
  });
  scheduleSave();
  addEventListener('pagehide', throttledSave.flush);
  document.addEventListener('visibilitychange', throttledSave.flush);
}

const hasUnopenedLink = (): boolean => isLink(location.hash) && location.hash !== lastWrittenFragment;

/** Resolves to the empty string if the preset is too large for the URL. */
async function createFragment(): Promise<string> {
  try {
    const { fragment } = await writeLink(getAnimatedPreset());
    return fragment.length > MAX_FRAGMENT_LENGTH ? '' : fragment;
  } catch (error) {
    if (error instanceof InputError) return '';
    throw error;
  }
}

async function updateUrlFragment(): Promise<void> {
  const fragment = await createFragment();
  if (hasUnopenedLink()) return;
  replacedChecksums = [...replacedChecksums, getLinkChecksum(lastWrittenFragment)].slice(-MAX_REPLACED_CHECKSUMS);
  lastWrittenFragment = fragment;
  history.replaceState(null, '', location.pathname + location.search + lastWrittenFragment);
  scheduleSave();
}

const syncWithUrl = (): Promise<void> => (hasUnopenedLink() ? openUrlLink() : updateUrlFragment());

function startUrlSync(): void {
  const scheduleUpdate = debounce(() => void runAndReportErrors(updateUrlFragment), LINK_DELAY_MILLISECONDS);
  usePresetStore.subscribe((state, previous) => state.preset !== previous.preset && scheduleUpdate());
}

async function openUrlLink(): Promise<void> {
  const fragment = location.hash;
  try {
    await openLink(fragment);
    lastWrittenFragment = fragment;
  } catch (error) {
    showNotification(`The link cannot be opened, and is left in the address: ${formatError(error)}`, { isError: true });
  }
}
