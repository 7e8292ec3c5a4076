import { range } from 'es-toolkit';
import type { ReferenceBuffers } from '../../materials/mandelbrot/iterate/reference-buffers.ts';
import { relocateChunk, summariseChunk, type Chunk } from '../../perturbation/chunk.ts';
import { BLA_STEP_ROWS, FIRST_BLA_STEP } from '../../perturbation/reference-layout.ts';
import type { PageLayout } from './page-layout.ts';

/** The pages that are rebuilt at once, including those that are prefetched. */
const MAX_LOADING_PAGES = 8;

/**
 * Keeps the chunks of one reference orbit on the GPU. Once the slots are full, a new page evicts the one that was
 * loaded first, and leaves its summary. An evicted page that a pixel needs is computed again, so main memory holds none.
 */
export class PageCache {
  /** The number of pages that have been traced. */
  pageCount = 0;
  readonly layout: PageLayout;
  /** In the order of loading. */
  private readonly residentPages = new Map<number, { slot: number; summary: Chunk }>();
  private readonly loadingPages = new Map<number, Promise<void>>();
  private readonly buffers: ReferenceBuffers;

  constructor(buffers: ReferenceBuffers, layout: PageLayout) {
    this.buffers = buffers;
    this.layout = layout;
  }

  /** Otherwise page n is in slot n, and there is no page table. */
  get isPaged(): boolean {
    return this.pageCount > this.layout.slotCount;
  }

  /** Uploads the orbit's next chunk, or one that was evicted. */
  upload(chunk: Chunk): void {
    const { residentPages, layout } = this;
    const { orbitCount, foldCount, pagePoints, slotCount } = layout;
    const page = chunk.firstPoint / pagePoints;
    if (page === slotCount && !this.isPaged) this.createPageTable();
    this.pageCount = Math.max(this.pageCount, page + 1);
    const slot = residentPages.size < slotCount ? residentPages.size : this.evictPage();
    residentPages.set(page, { slot, summary: summariseChunk(chunk, orbitCount, foldCount) });
    this.writeChunk(chunk, slot * pagePoints, getFirstBlaStep(slot * pagePoints), pagePoints);
  }

  /**
   * Starts to load those of `pages` that were evicted, and then the pages after the last. Returns a promise for the
   * first to arrive, or `undefined` if none was evicted.
   */
  loadPages(pages: number[], rebuildChunk: (page: number) => Promise<Chunk>): Promise<void> | undefined {
    const { loadingPages } = this;
    const isEvicted = (page: number): boolean => page < this.pageCount && !this.residentPages.has(page);
    const missingPages = pages.filter(isEvicted);
    if (missingPages.length === 0) return undefined;
    // A pixel that needs one page in full after another is likely to need the next ones too.
    const lastPage = missingPages.at(-1)!;
    const nextPages = this.residentPages.has(lastPage - 1) ? range(lastPage + 1, lastPage + MAX_LOADING_PAGES) : [];
    for (const page of [...missingPages, ...nextPages.filter(isEvicted)]) {
      if (loadingPages.has(page) || loadingPages.size >= Math.min(MAX_LOADING_PAGES, this.layout.slotCount / 2))
        continue;
      const load = rebuildChunk(page).then((chunk) => this.upload(chunk));
      loadingPages.set(page, load);
      // The caller awaits the error only if it has no other work. A page that failed is requested again.
      load.catch(() => {}).finally(() => loadingPages.delete(page));
    }
    return Promise.race(loadingPages.values());
  }

  private createPageTable(): void {
    const { pagePoints, slotCount, maxPageCount, pageTableStart } = this.layout;
    const table = new Uint32Array(4 * (maxPageCount + 1));
    for (const slot of range(slotCount)) table.set([slot * pagePoints, pagePoints], 4 * slot);
    this.buffers.points.extend(table, pageTableStart);
    this.buffers.pageTableStart.value = pageTableStart;
    this.buffers.pagePoints.value = pagePoints;
  }

  /** Returns the freed slot. Pixels rebase to page 0, so it stays. */
  private evictPage(): number {
    const { orbitCount, summaryStart } = this.layout;
    const [page, { slot, summary }] = this.residentPages.entries().drop(1).next().value!;
    this.residentPages.delete(page);
    const offset = page * orbitCount;
    this.writeChunk(summary, summaryStart + offset, getFirstBlaStep(summaryStart) + offset, orbitCount);
    return slot;
  }

  private writeChunk(chunk: Chunk, firstPoint: number, firstBlaStep: number, pointCount: number): void {
    const { points, folds, blaSteps } = this.buffers;
    const { foldCount, pagePoints, pageTableStart } = this.layout;
    relocateChunk(chunk, firstBlaStep);
    points.extend(chunk.points, firstPoint);
    if (chunk.folds.length > 0) folds.extend(chunk.folds, firstPoint * foldCount);
    if (chunk.blaSteps.length > 0) blaSteps.extend(chunk.blaSteps, firstBlaStep * BLA_STEP_ROWS);
    if (this.isPaged)
      points.write(Uint32Array.of(firstPoint, pointCount, 0, 0), pageTableStart + chunk.firstPoint / pagePoints);
  }
}

/** BLA steps get as many bytes as points, so a slot's range of the table does not depend on what other slots hold. */
const getFirstBlaStep = (firstPoint: number): number => FIRST_BLA_STEP + Math.ceil(firstPoint / BLA_STEP_ROWS);
