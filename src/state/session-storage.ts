// A session survives a reload in the tab's sessionStorage, and a crash or a closed tab in IndexedDB.
import { del, delMany, get, keys, set } from 'idb-keyval';
import { viewStore } from './storage.ts';

/** The key in sessionStorage, and that of the last edited session of any tab in IndexedDB. */
const SESSION_KEY = 'fractal-studio.session';
const OVERFLOW_KEY_PREFIX = `${SESSION_KEY}.overflow.`;
/** A closed tab cannot delete its overflow record, so only this many of the newest are kept. */
export const MAX_OVERFLOW_RECORDS = 8;

export interface Session {
  preset?: unknown;
  parked?: unknown;
  /** The URL fragment that the page last wrote. Any other fragment is a link that the user has followed. */
  fragment?: string;
  /** The checksums of the fragments that `fragment` has replaced, of which a slow reload may still load one. */
  replacedChecksums?: string[];
}

/** The IndexedDB key of this tab's session, while that exceeds the sessionStorage quota. */
let overflowKey: string | undefined;

/** This tab's session, else the last edited one of any tab. */
export async function readSession(): Promise<Session> {
  const tabRecord = readTabRecord();
  overflowKey = tabRecord?.overflowKey;
  const tabSession = overflowKey === undefined ? tabRecord : await get<Session>(overflowKey, viewStore);
  return tabSession ?? (await get<Session>(SESSION_KEY, viewStore)) ?? {};
}

export const writeSharedSession = (session: Session): Promise<void> => set(SESSION_KEY, session, viewStore);

/** Writes sessionStorage synchronously, so it can be called on `pagehide`. */
export async function writeTabSession(session: Session): Promise<void> {
  const previousKey = overflowKey;
  if (writeTabRecord(session)) {
    overflowKey = undefined;
    if (previousKey !== undefined) await del(previousKey, viewStore);
    return;
  }
  overflowKey ??= `${OVERFLOW_KEY_PREFIX}${Date.now()}.${Math.random()}`;
  writeTabRecord({ overflowKey });
  await set(overflowKey, session, viewStore);
  if (previousKey === undefined) await evictOverflowRecords();
}

async function evictOverflowRecords(): Promise<void> {
  // IndexedDB lists keys in ascending order, which is the order of their timestamps. This tab's may not be the latest.
  const otherKeys = (await keys<string>(viewStore)).filter(
    (key) => key.startsWith(OVERFLOW_KEY_PREFIX) && key !== overflowKey,
  );
  await delMany(otherKeys.slice(0, -(MAX_OVERFLOW_RECORDS - 1)), viewStore);
}

type TabRecord = Session & { overflowKey?: string };

function readTabRecord(): TabRecord | undefined {
  try {
    return JSON.parse(sessionStorage.getItem(SESSION_KEY) ?? 'null') ?? undefined;
  } catch {
    return undefined;
  }
}

/** Returns whether `record` was stored. If not, no stale record remains. */
function writeTabRecord(record: TabRecord): boolean {
  try {
    sessionStorage.removeItem(SESSION_KEY);
    sessionStorage.setItem(SESSION_KEY, JSON.stringify(record));
    return true;
  } catch {
    return false;
  }
}
