import copy from 'copy-to-clipboard';

/**
 * Writes `text` to the clipboard. Call it in the click's own task, and pass text that is still being computed as a
 * promise: Safari rejects a write that starts after an `await`.
 */
export async function copyText(text: string | Promise<string>): Promise<void> {
  if (isSecureContext) {
    const blob = Promise.resolve(text).then((value) => new Blob([value], { type: 'text/plain' }));
    const write = navigator.clipboard.write([new ClipboardItem({ 'text/plain': blob })]);
    // `blob` is listed first, so that a rejection of `text` is reported instead of the clipboard's generic error.
    await Promise.all([blob, write]);
  } else if (!(await copy(await text))) {
    throw new Error('The browser denied access to the clipboard.');
  }
}
