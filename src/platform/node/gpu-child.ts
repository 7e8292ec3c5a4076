// GPU jobs run in a child process: drivers can crash and write to standard error, and the software adapter is found
// only through environment variables that are set at process start.
import { fork, type ChildProcess } from 'node:child_process';
import { addAbortListener, on } from 'node:events';
import type { Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import type { Progress } from '../../output/progress.ts';
import type { GpuJob, GpuMessage } from './gpu-job.ts';
import { resolveSibling } from './sibling-module.ts';

export interface GpuChildOptions {
  /** A substring of the adapter's name. */
  adapter?: string;
  allowCode?: boolean;
  signal?: AbortSignal;
  onProgress?(progress: Progress & { isSoftwareAdapter: boolean }): void;
}

export type GpuJobResult = Exclude<GpuMessage, { kind: 'progress' }>;

const MAX_LOG_LENGTH = 300;
/** A child's caches grow with each new formula and image map. */
const MAX_REUSABLE_BYTES = 1.5e9;

/** What a child inherits when it starts. */
const getInheritedState = (): string => JSON.stringify([process.cwd(), process.env]);

/** The parent's side of one child process. It keeps the parent alive only while a job runs. */
export class GpuChild {
  readonly softwareEnvironment?: Record<string, string>;
  private readonly inheritedState = getInheritedState();
  private readonly process: ChildProcess;
  private readonly messages: AsyncIterator<[GpuMessage]>;
  private readonly log: Promise<string>;

  constructor(adapter?: string, softwareEnvironment?: Record<string, string>) {
    this.softwareEnvironment = softwareEnvironment;
    this.process = fork(resolveSibling('gpu-process'), adapter ? [adapter] : [], {
      env: { ...process.env, ...softwareEnvironment },
      execArgv: ['--expose-gc'],
      serialization: 'advanced',
      // The last pipe is for `startParentWatchdog`.
      stdio: ['ignore', 'ignore', 'pipe', 'ipc', 'pipe'],
    });
    this.messages = on(this.process, 'message', { close: ['close'] }) as AsyncIterator<[GpuMessage]>;
    this.log = text(this.process.stderr!);
  }

  get isRunning(): boolean {
    return this.process.connected && !this.process.killed;
  }

  /** Whether the parent's working directory or environment has changed since the process started. */
  get isOutdated(): boolean {
    return this.inheritedState !== getInheritedState();
  }

  /** Kills the process unless it can take another job. */
  async runJob(job: Promise<GpuJob>, options: GpuChildOptions): Promise<GpuJobResult> {
    using _abortListener = options.signal && addAbortListener(options.signal, () => this.kill());
    let result: GpuJobResult | undefined;
    for (const handle of this.getHandles()) handle?.ref();
    try {
      // A send error means that the child has exited, which `receiveResult` reports with its status and log.
      this.process.send({ job: await job, allowCode: options.allowCode }, () => {});
      return (result = await this.receiveResult(options));
    } finally {
      if (result?.kind !== 'done' || result.residentBytes > MAX_REUSABLE_BYTES) this.kill();
      for (const handle of this.getHandles()) handle?.unref();
    }
  }

  /** Between jobs the child's files are closed, and unloading the driver can take longer than a job. */
  kill(): void {
    this.process.kill('SIGKILL');
  }

  private async receiveResult({ signal, onProgress }: GpuChildOptions): Promise<GpuJobResult> {
    for (let next = await this.messages.next(); !next.done; next = await this.messages.next()) {
      const [message] = next.value;
      if (message.kind !== 'progress') return message;
      const { fraction, timeLeft } = message;
      onProgress?.({ fraction, timeLeft, isSoftwareAdapter: this.softwareEnvironment !== undefined });
    }
    signal?.throwIfAborted();
    const cause = this.process.signalCode ?? `status ${this.process.exitCode}`;
    throw new Error(`the renderer stopped (${cause}) ${(await this.log).slice(-MAX_LOG_LENGTH)}`);
  }

  private getHandles(): (Pick<ChildProcess, 'ref' | 'unref'> | null | undefined)[] {
    const { channel, stderr, stdio } = this.process;
    return [this.process, channel, stderr as Socket, stdio[4] as Socket];
  }
}
