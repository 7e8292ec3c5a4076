import { Components } from 'leva/plugin';
import type { ComponentType } from 'react';

/** Leva's components for plugins, which its type declarations leave unnamed. */
export const Leva = Components as Record<'Row' | 'Label' | 'Vector', ComponentType<Record<string, unknown>>>;
