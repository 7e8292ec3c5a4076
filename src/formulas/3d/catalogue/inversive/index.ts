import { apollonian } from './apollonian.ts';
import { kleinian } from './kleinian.ts';
import { pseudoKleinian } from './pseudo-kleinian.ts';

export const formulas = { 'pseudo-kleinian': pseudoKleinian, kleinian, apollonian };
