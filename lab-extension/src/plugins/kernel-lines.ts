import type { Kernel } from "@jupyterlab/services";
import { commTarget, KERNEL_NAME, type KernelMessage } from "../../../kernel-lib/src/browser";
import { ChannelConnection, ENDPOINT_GONE } from "../widgets/shared/connection";

export const KERNEL_ENDED = "Its kernel has ended. Start a kernel, and run its cell again.";
export const KERNEL_CHANGED = "Its notebook has changed kernels. Run its cell again.";
const KERNEL_RESTARTED = "Its kernel was restarted. Run its cell again.";
/** Why a line closes, for each status that a kernel's endpoints do not outlive. */
export const GONE: Partial<Record<Kernel.Status, string>> = {
  restarting: KERNEL_RESTARTED,
  autorestarting: KERNEL_RESTARTED,
  terminating: KERNEL_ENDED,
  dead: KERNEL_ENDED,
};
const LINGER_MS = 5000;

/** Connects widgets to endpoints. A socket of our own per kernel lets a tab outlive its notebook. */
export class KernelLines {
  private readonly lines = new Map<string, Line>();

  constructor(private readonly kernels: Kernel.IManager) {}

  /** Undefined when no fleetlens kernel of that id can be found. */
  async connect(
    kernelId: string | undefined,
    endpointId: string,
  ): Promise<ChannelConnection | undefined> {
    if (kernelId === undefined) return undefined;
    const model = await this.kernels.findById(kernelId).catch(() => undefined);
    if (model?.name !== KERNEL_NAME) return undefined;
    let line = this.lines.get(model.id);
    if (!line) {
      const kernel = this.kernels.connectTo({ model, handleComms: true });
      this.lines.set(model.id, (line = new Line(kernel)));
      kernel.disposed.connect(() => this.lines.delete(model.id));
    }
    return line.open(endpointId);
  }

  /** Closes every connection to a kernel. Jupyter tells only who asked for a restart or a shutdown. */
  end(kernelId: string, reason: string): void {
    this.lines.get(kernelId)?.end(reason);
  }
}

/** One socket to a kernel. It closes with the last of its connections. */
class Line {
  private readonly connections = new Map<ChannelConnection, Kernel.IComm>();
  private readonly speakers = new Set<string>();

  constructor(private readonly kernel: Kernel.IKernelConnection) {
    kernel.disposed.connect(() => this.closeAll(KERNEL_ENDED));
    kernel.statusChanged.connect((_, status) => {
      const reason = GONE[status];
      if (reason) this.closeAll(reason);
    });
    // A restart from another page shows only in that a new process speaks.
    kernel.iopubMessage.connect((_, { header }) => {
      if (this.speakers.has(header.session)) return;
      this.speakers.add(header.session);
      this.probe();
    });
    kernel.connectionStatusChanged.connect((_, status) => {
      if (status === "disconnected")
        this.closeAll("Jupyter is out of reach. Reload the page once it is back.");
      if (status !== "connecting") return;
      for (const connection of this.connections.keys())
        connection.interrupt("Reconnecting to Jupyter.");
    });
  }

  end(reason: string): void {
    this.closeAll(reason);
    this.kernel.dispose();
  }

  open(endpointId: string): ChannelConnection {
    const comm = this.kernel.createComm(commTarget(endpointId));
    let isOpen = true;
    const connection = new ChannelConnection({
      send: (message) => sendQuietly(comm, message),
      close: () => {
        this.connections.delete(connection);
        if (isOpen && !comm.isDisposed && !this.kernel.isDisposed) comm.close();
        this.release();
      },
    });
    comm.onMsg = ({ content, buffers = [] }) => {
      const message = content.data as unknown as KernelMessage;
      if (message.type === "closed") isOpen = false;
      connection.receive(message, buffers.map(toBytes));
    };
    comm.onClose = () => {
      isOpen = false;
      connection.close(ENDPOINT_GONE);
    };
    comm.open();
    this.connections.set(connection, comm);
    return connection;
  }

  private closeAll(reason: string): void {
    for (const connection of this.connections.keys()) connection.close(reason);
  }

  /** An endpoint ignores this, and a kernel that does not know the comm hangs up. */
  private probe(): void {
    for (const comm of this.connections.values()) sendQuietly(comm, {});
  }

  /** Waits a moment, since a cell that is run again brings a new connection. */
  private release(): void {
    setTimeout(() => {
      if (this.connections.size === 0) this.kernel.dispose();
    }, LINGER_MS);
  }
}

/** The kernel sends no status for a quiet message, so nothing else would end its future. */
function sendQuietly(comm: Kernel.IComm, message: object): void {
  comm.send(message as never, { quiet: true }).dispose();
}

function toBytes(buffer: ArrayBuffer | ArrayBufferView): Uint8Array {
  return ArrayBuffer.isView(buffer)
    ? new Uint8Array(buffer.buffer, buffer.byteOffset, buffer.byteLength)
    : new Uint8Array(buffer);
}
