import { execFileSync } from 'node:child_process';
import which from 'which';

/** The external programs that some tests run. Each is in the Debian package of the same name. */
export const PROGRAMS = ['admesh', 'ffmpeg', 'parallel'];

export const isInstalled = (name) => which.sync(name, { nothrow: true }) !== null;

/** Returns a video's size, decoded frame count and duration. */
export function probeVideo(path) {
  const entries = 'stream=width,height,nb_read_frames:format=duration';
  const options = ['-v', 'error', '-count_frames', '-show_entries', entries, '-of', 'json'];
  const { streams, format } = JSON.parse(execFileSync('ffprobe', [...options, path], { encoding: 'utf8' }));
  const [{ width, height, nb_read_frames: frames }] = streams;
  return { width, height, frames: Number(frames), seconds: Number(format.duration) };
}

/** Decodes every frame of an image or video to raw pixels. */
export const decodeWithFfmpeg = (path, pixelFormat = 'rgb24') =>
  execFileSync(
    'ffmpeg',
    ['-v', 'error', '-err_detect', 'crccheck+explode', '-i', path, '-pix_fmt', pixelFormat, '-f', 'rawvideo', '-'],
    { maxBuffer: 2 ** 28 },
  );
