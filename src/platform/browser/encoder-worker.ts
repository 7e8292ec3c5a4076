import './polyfills.ts';
import { expose } from 'comlink';
import { deflateStrip } from '../../formats/image/deflate.ts';
import { createEncoderTasks } from '../../output/encoders/strip-encoder.ts';

expose(createEncoderTasks(deflateStrip));
