import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { extname, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import which from 'which';
import { InputError } from '../../parameters/input-error.ts';

export interface VideoFormat {
  container: string;
  codecOptions: string;
  /** Applied when the parts are concatenated. */
  muxerOptions: string;
}

// The encoders' default quality blurs the fine detail of fractals.
const H264 = '-c:v libx264 -crf 16 -preset fast';
const VP9 = '-c:v libvpx-vp9 -crf 20 -b:v 0 -row-mt 1 -cpu-used 4';

export const videoFormats: Record<string, VideoFormat> = {
  '.mp4': { container: 'mp4', codecOptions: H264, muxerOptions: '-movflags +faststart' },
  '.mov': { container: 'mov', codecOptions: H264, muxerOptions: '-movflags +faststart' },
  '.mkv': { container: 'matroska', codecOptions: H264, muxerOptions: '' },
  '.webm': { container: 'webm', codecOptions: VP9, muxerOptions: '' },
};

export const getVideoFormat = (path: string): VideoFormat | undefined => videoFormats[extname(path).toLowerCase()];

/** The path is absolute, because ffmpeg starts in another directory. On Windows, `spawn` cannot start a `.cmd`. */
export function findFfmpeg(): string {
  const path = which.sync('ffmpeg', { nothrow: true, pathExt: '.EXE' });
  if (path) return resolve(path);
  throw new InputError('a video needs ffmpeg, which is not installed: install it, or name a directory for PNG frames');
}

export interface Ffmpeg {
  write(bytes: Uint8Array): Promise<void>;
  /** Closes stdin and waits for the process to exit. Throws if it failed. */
  end(): Promise<void>;
}

/**
 * Runs ffmpeg in `directory`. `options` must contain only generated file names: ffmpeg could parse a user's path as an
 * option or protocol.
 */
export function startFfmpeg(directory: string, options: string): Ffmpeg {
  const child = spawn(findFfmpeg(), `-loglevel error -y ${options}`.split(/\s+/), {
    cwd: directory,
    stdio: ['pipe', 'ignore', 'pipe'],
  });
  const completion = Promise.all([once(child, 'close'), text(child.stderr)]);
  // EPIPE is ignored, because `end` reports ffmpeg's own message.
  child.stdin.on('error', () => {});

  async function end(): Promise<void> {
    child.stdin.end();
    const [[status], log] = await completion;
    // ffmpeg can exit with status 0 after a write error.
    if (status !== 0 || log) throw new Error(`ffmpeg failed: ${log.slice(0, 300) || `status ${status}`}`);
  }

  return {
    async write(bytes) {
      if (await new Promise((resolve) => child.stdin.write(bytes, resolve))) await end();
    },
    end,
  };
}
