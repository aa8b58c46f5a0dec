import { onThemeChange } from "../shared/page-theme";
import { onContextRestored } from "./renderer";

/**
 * Draws on demand: at most once an animation frame, and only while `node` is in sight. However
 * many requests come meanwhile, there is one draw, so nothing ever queues up.
 */
export class FrameLoop {
  private request = 0;
  private isStale = true;
  private isInSight = false;
  private waiting: (() => void)[] = [];
  private readonly stops: (() => void)[];

  constructor(
    private readonly node: HTMLElement,
    private readonly draw: () => void,
    events: { readonly onResize: () => void; readonly onRestyle: () => void },
  ) {
    node.ariaBusy = "true";
    const sight = new IntersectionObserver((entries) => {
      this.isInSight = entries[entries.length - 1].isIntersecting;
      if (this.isStale) this.invalidate();
    });
    const sizes = new ResizeObserver(events.onResize);
    // Paper has the whole page, in sight or not.
    const drawForPrint = (): void => {
      if (this.isStale && node.clientWidth > 0) this.run();
    };
    addEventListener("beforeprint", drawForPrint);
    sight.observe(node);
    sizes.observe(node);
    this.stops = [
      () => removeEventListener("beforeprint", drawForPrint),
      () => sight.disconnect(),
      () => sizes.disconnect(),
      onThemeChange(events.onRestyle),
      onContextRestored(events.onRestyle),
    ];
  }

  invalidate(): void {
    this.isStale = true;
    this.node.ariaBusy = "true";
    if (this.isInSight) this.request ||= requestAnimationFrame(() => this.onFrame());
  }

  /** Resolves after the pending draw, or at once if there will be none for now. */
  drawn(): Promise<void> {
    if (this.request === 0 || document.hidden) return Promise.resolve();
    return new Promise((resolve) => this.waiting.push(resolve));
  }

  dispose(): void {
    for (const stop of this.stops) stop();
    cancelAnimationFrame(this.request);
    this.request = 0;
    this.isInSight = false;
    this.release();
  }

  /** For a new theme, JupyterLab hides its page for one frame, which no observer reports. */
  private onFrame(): void {
    if (this.node.getClientRects().length > 0) return this.run();
    this.request = 0;
    this.release();
    this.invalidate();
  }

  private run(): void {
    try {
      // While `request` is set, what the draw itself invalidates asks for no second one.
      this.draw();
    } finally {
      this.request = 0;
      this.isStale = false;
      this.node.ariaBusy = "false";
      this.release();
    }
  }

  private release(): void {
    for (const resolve of this.waiting.splice(0)) resolve();
  }
}
