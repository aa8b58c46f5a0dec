/** One output in several forms, by MIME type. Binary forms are base64. */
export type MimeBundle = Readonly<Record<string, unknown>>;

export interface Output {
  readonly data: MimeBundle;
  readonly metadata?: Readonly<Record<string, unknown>>;
}

/** An output that is on the page. It can be replaced even after its cell has ended. */
export interface Display {
  /** Updates that come faster than the page can take them are merged: the latest wins. */
  update(output: Output): void;
}

/** One end of a Jupyter comm. */
export interface Comm {
  readonly id: string;
  send(data: object, buffers?: readonly Uint8Array[]): void;
  close(): void;
  onMessage(listener: (data: unknown, buffers: readonly Uint8Array[]) => void): void;
  /** Called once, whichever end closes the comm. */
  onClose(listener: () => void): void;
}

/** The cell that is running, or that ran last. */
export interface Cell {
  /** Calls `listener` once, when this cell is run again or deleted, or the kernel shuts down. */
  onDiscard(listener: () => void): void;
}

/** What the kernel lends to the library. */
export interface KernelHost {
  display(output: Output): Display;
  currentCell(): Cell;
  /** Turns `aborted` if the running cell is interrupted. An older kernel may lack it. */
  interruption?(): { readonly aborted: boolean };
  openComm(target: string, data?: object): Comm;
  /** Accepts the comms that a page opens on `target`. Returns the function that stops this. */
  onCommOpen(target: string, listener: (comm: Comm, data: unknown) => void): () => void;
}

/** What the library lends to the kernel, which loads it only for a tabular value. */
export interface ValuePresenter {
  readonly presentTable: (value: unknown) => MimeBundle;
}

// On the global object, since a notebook may load another copy of the library than the kernel did.
const HOST = Symbol.for("fleetlens.kernel-host");
const registry = globalThis as { [HOST]?: KernelHost };

export function provideKernelHost(host: KernelHost): void {
  registry[HOST] = host;
}

/** Undefined outside the fleetlens kernel. */
export function kernelHost(): KernelHost | undefined {
  return registry[HOST];
}
