/** Long enough for a browser to have started the download. */
const URL_LIFETIME_MILLISECONDS = 60_000;

export function downloadFile(name: string, contents: Blob | Uint8Array | string): void {
  const href = URL.createObjectURL(new Blob([contents as BlobPart], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), URL_LIFETIME_MILLISECONDS);
}

/** Opens the file picker. Resolves to `undefined` if the user cancels. */
export function pickFiles(attributes: { accept?: string; webkitdirectory?: boolean }): Promise<File[] | undefined> {
  return new Promise((resolve) => {
    const input = Object.assign(document.createElement('input'), { type: 'file', ...attributes });
    input.addEventListener('change', () => resolve([...input.files!]));
    input.addEventListener('cancel', () => resolve(undefined));
    input.click();
  });
}

export const pickFile = async (accept = ''): Promise<File | undefined> => (await pickFiles({ accept }))?.[0];
