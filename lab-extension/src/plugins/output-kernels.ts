import type { ISessionContext } from "@jupyterlab/apputils";
import type { INotebookTracker } from "@jupyterlab/notebook";
import type { Session } from "@jupyterlab/services";
import type { Widget as LuminoWidget } from "@lumino/widgets";
import type { Connection } from "../widgets/shared/connection";
import { GONE, KERNEL_CHANGED, KERNEL_ENDED, type KernelLines } from "./kernel-lines";
import { panelAround, showsEndpoint, type SessionPanel } from "./output-place";

/** A cell that moves loses its outputs for a moment. */
const SETTLE_MS = 300;

/** Finds the kernel behind an output, and tells it when the output is cleared. */
export class OutputKernels {
  private readonly watched = new WeakSet<ISessionContext>();

  constructor(
    private readonly lines: KernelLines,
    private readonly sessions: Session.IManager,
    private readonly notebooks: INotebookTracker | null,
  ) {}

  async kernelOf(output: LuminoWidget, endpointId: string): Promise<string | undefined> {
    const context = this.panelOf(output, endpointId)?.sessionContext;
    if (!context) return undefined;
    // After a reload, outputs are drawn before the notebook has found its session again.
    return (
      context.session?.kernel?.id ?? (await this.sessions.findByPath(context.path))?.kernel?.id
    );
  }

  async connect(output: LuminoWidget, endpointId: string): Promise<Connection | undefined> {
    const panel = this.panelOf(output, endpointId);
    if (panel) this.watch(panel.sessionContext);
    const kernelId = await this.kernelOf(output, endpointId);
    const discardIfCleared = async (): Promise<void> => {
      // A notebook that is closed leaves its kernel, and so its streams, running.
      if (!panel || panel.isDisposed || this.notebookShowing(endpointId)) return;
      // The kernel answers by closing this connection.
      (await this.lines.connect(kernelId, endpointId))?.discard();
    };
    const onGone = (): void => void setTimeout(() => void discardIfCleared(), SETTLE_MS);
    if (output.isDisposed) onGone();
    else output.disposed.connect(onGone);
    return this.lines.connect(kernelId, endpointId);
  }

  /** A notebook knows first what is done to its kernel. */
  private watch(context: ISessionContext): void {
    if (this.watched.has(context)) return;
    this.watched.add(context);
    context.statusChanged.connect((_, status) => {
      const [id, reason] = [context.session?.kernel?.id, GONE[status]];
      if (id && reason) this.lines.end(id, reason);
    });
    context.kernelChanged.connect((_, { oldValue, newValue }) => {
      if (context.isDisposed || !oldValue || oldValue.id === newValue?.id) return;
      this.lines.end(oldValue.id, newValue ? KERNEL_CHANGED : KERNEL_ENDED);
    });
  }

  /** A second view of a cell's output stands outside its notebook. */
  private panelOf(output: LuminoWidget, endpointId: string): SessionPanel | undefined {
    return panelAround(output) ?? this.notebookShowing(endpointId);
  }

  private notebookShowing(endpointId: string): SessionPanel | undefined {
    return this.notebooks?.find((panel) => showsEndpoint(panel, endpointId));
  }
}
