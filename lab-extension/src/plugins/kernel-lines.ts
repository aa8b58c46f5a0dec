import type { Kernel } from "@jupyterlab/services";
import { commTarget, KERNEL_NAME, type KernelMessage } from "../../../kernel-lib/src/browser";
import { ChannelConnection, ENDPOINT_GONE } from "../widgets/shared/connection";

const GONE: readonly Kernel.Status[] = ["restarting", "autorestarting", "terminating", "dead"];
const KERNEL_ENDED = "Its kernel has ended.";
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
}

/** One socket to a kernel. It closes with the last of its connections. */
class Line {
  private readonly connections = new Set<ChannelConnection>();

  constructor(private readonly kernel: Kernel.IKernelConnection) {
    kernel.disposed.connect(() => this.closeAll(KERNEL_ENDED));
    kernel.statusChanged.connect((_, status) => {
      if (GONE.includes(status)) this.closeAll(KERNEL_ENDED);
    });
    kernel.connectionStatusChanged.connect((_, status) => {
      if (status === "disconnected")
        this.closeAll("Jupyter is out of reach. Reload the page once it is back.");
      if (status !== "connecting") return;
      for (const connection of this.connections) connection.interrupt("Reconnecting to Jupyter.");
    });
  }

  open(endpointId: string): ChannelConnection {
    const comm = this.kernel.createComm(commTarget(endpointId));
    let isOpen = true;
    const connection = new ChannelConnection({
      // The kernel sends no status for a quiet message, so nothing would end its future.
      send: (message) => comm.send(message as never, { quiet: true }).dispose(),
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
    this.connections.add(connection);
    return connection;
  }

  private closeAll(reason: string): void {
    for (const connection of this.connections) connection.close(reason);
  }

  /** Waits a moment, since a cell that is run again brings a new connection. */
  private release(): void {
    setTimeout(() => {
      if (this.connections.size === 0) this.kernel.dispose();
    }, LINGER_MS);
  }
}

function toBytes(buffer: ArrayBuffer | ArrayBufferView): Uint8Array {
  return ArrayBuffer.isView(buffer)
    ? new Uint8Array(buffer.buffer, buffer.byteOffset, buffer.byteLength)
    : new Uint8Array(buffer);
}
