import { clamp } from 'es-toolkit';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { getThumbnailSize } from '../../explore/contact-sheet.ts';
import { GRID_SIZE, INTERACTIVE_EFFORT, SOFTWARE_EFFORT, type SearchEffort } from '../../explore/effort.ts';
import type { SearchRequest } from '../../explore/search-request.ts';
import type { Pixels } from '../../formats/image/pixels.ts';
import { watchForShaderErrors } from '../../materials/gpu/shader-errors.ts';
import type { Size } from '../../math/geometry.ts';
import { Random } from '../../math/random.ts';
import { ThumbnailRenderer } from '../../output/thumbnail-renderer.ts';
import type { Preset } from '../../presets/preset.ts';
import { GpuProber } from '../../renderers/probes/gpu-prober.ts';
import { useCanvasStore } from '../../state/canvas.ts';
import { formatError } from '../../state/error-messages.ts';
import { getCurrentPreset } from '../../state/store.ts';

interface Candidate {
  preset: Preset;
  pixels: Pixels;
}

export interface CandidateSet {
  /** By tile. A tile that is not finished is undefined. */
  candidates: (Candidate | undefined)[];
  isSearching: boolean;
  errorMessage?: string;
}

/** Calls `onPreset` with each result and the index of its tile. */
type CandidateSearch = (request: SearchRequest, onPreset: (preset: Preset, index: number) => void) => Promise<void>;

interface CandidateSearchState extends CandidateSet {
  size: Size;
  /** Cancels the previous search. */
  start(search: CandidateSearch): Promise<void>;
  /** Cancels the search, and keeps its finished candidates or shows `replacement`. */
  stop(replacement?: CandidateSet['candidates']): void;
}

const ASPECT_RANGE = [0.5, 2.4] as const;
/** Of each side of a thumbnail. */
const SOFTWARE_SCALE = 0.25;

const createEmptyTiles = (): CandidateSet['candidates'] => Array.from({ length: GRID_SIZE });

function getSearchSetup(): { aspect: number; size: Size; effort: SearchEffort; samples?: number } {
  const { frame, adapter } = useCanvasStore.getState();
  const { width, height } = getCurrentPreset().image ?? frame;
  const aspect = clamp(width / height, ...ASPECT_RANGE);
  return adapter?.isSoftware
    ? { aspect, size: getThumbnailSize(aspect, SOFTWARE_SCALE), effort: SOFTWARE_EFFORT, samples: 1 }
    : { aspect, size: getThumbnailSize(aspect), effort: INTERACTIVE_EFFORT };
}

/**
 * Runs one search at a time, and renders its results. The shaders stay compiled until the component unmounts. After a
 * device loss, a search that had not succeeded or been stopped starts again.
 */
export function useCandidateSearch(): CandidateSearchState {
  const host = useCanvasStore((canvas) => canvas.host);
  const [{ aspect, size, effort, samples }] = useState(getSearchSetup);
  const [state, setState] = useState<CandidateSet>({ candidates: createEmptyTiles(), isSearching: true });
  const renderersRef = useRef<Pick<SearchRequest, 'prober' | 'thumbnails'>>(undefined);
  const controllerRef = useRef<AbortController>(undefined);
  const unfinishedSearchRef = useRef<CandidateSearch>(undefined);
  const resumeSearch = useEffectEvent(() => unfinishedSearchRef.current && void start(unfinishedSearchRef.current));
  useEffect(() => {
    if (!host) return;
    const renderers = { prober: new GpuProber(host.gpuRenderer), thumbnails: new ThumbnailRenderer(host) };
    renderersRef.current = renderers;
    resumeSearch();
    return () => {
      controllerRef.current?.abort();
      for (const renderer of Object.values(renderers)) renderer.dispose();
    };
  }, [host]);

  function stop(replacement?: CandidateSet['candidates']): void {
    controllerRef.current?.abort();
    unfinishedSearchRef.current = undefined;
    setState(({ candidates }) => ({ candidates: replacement ?? candidates, isSearching: false }));
  }

  async function start(search: CandidateSearch): Promise<void> {
    controllerRef.current?.abort();
    unfinishedSearchRef.current = search;
    setState({ candidates: createEmptyTiles(), isSearching: true });
    if (!host) return;
    const controller = (controllerRef.current = new AbortController());
    const signal = AbortSignal.any([controller.signal, watchForShaderErrors(host.gpuRenderer, controller.signal)]);
    const renderers = renderersRef.current!;
    const updateState = (update: (previous: CandidateSet) => Partial<CandidateSet>): void =>
      void (controller.signal.aborted || setState((previous) => ({ ...previous, ...update(previous) })));
    const renders: Promise<void>[] = [];
    let hasFailed = false;

    function reportError(error: unknown): void {
      hasFailed = true;
      updateState(() => ({ errorMessage: formatError(error) }));
    }

    async function renderCandidate(preset: Preset, index: number): Promise<void> {
      const pixels = await renderers.thumbnails.render(preset, size, signal, samples);
      updateState(({ candidates }) => ({ candidates: candidates.with(index, { preset, pixels }) }));
    }

    const random = new Random(crypto.getRandomValues(new Uint32Array(1))[0]!);
    await search({ ...renderers, count: GRID_SIZE, aspect, effort, random, signal }, (preset, index) =>
      renders.push(renderCandidate(preset, index).catch(reportError)),
    ).catch(reportError);
    await Promise.all(renders);
    if (!hasFailed && !signal.aborted) unfinishedSearchRef.current = undefined;
    updateState(() => ({ isSearching: false }));
    controller.abort();
  }

  return { ...state, size, start, stop };
}
