import embed, { type Result } from "vega-embed";
import {
  messageOf,
  type Drawing,
  type Raster,
  type Surface,
} from "../../../../kernel-lib/src/browser";
import { button, element, errorBox } from "./dom";
import { download, downloadCanvas } from "./download";
import { onThemeChange, pageTheme } from "./page-theme";

const NARROWEST = 240;
const PNG_SCALE = 2;

interface StageOptions<Figure> {
  /** Shows the tooltips that the spec encodes. */
  readonly tooltips?: boolean;
  readonly onDrawn?: (figure: Figure) => void;
}

/** Keeps a Vega figure drawn to fit the width and the theme. */
export class Stage<Figure extends Drawing> {
  readonly node = element("div", { className: "fl-stage", ariaBusy: "true" });
  /** The figure on screen. */
  figure: Figure | undefined;
  private embedded: Result | undefined;
  private width = 0;
  private isStale = false;
  private isDrawing = false;
  private isDisposed = false;
  private readonly stopWatchingTheme = onThemeChange(() => this.redraw());
  private readonly resizes = new ResizeObserver(([{ contentRect }]) => {
    // A hidden output has no width. It keeps its figure for when it is shown again.
    const width = Math.floor(contentRect.width);
    if (width === 0 || width === this.width) return;
    this.width = width;
    requestAnimationFrame(() => this.redraw());
  });

  constructor(
    private readonly draw: (surface: Surface) => Figure,
    private readonly options: StageOptions<Figure> = {},
  ) {
    this.resizes.observe(this.node);
  }

  /** Requests made while a figure is being drawn are merged into one. */
  redraw(): void {
    if (this.width === 0 || this.isDisposed) return;
    this.isStale = true;
    if (!this.isDrawing) void this.catchUp();
  }

  /** Buttons that save the figure, and its data as `csv` writes it. */
  saveButtons(fileName: () => string, csv: () => string): HTMLElement {
    const savePng = async (): Promise<void> => {
      if (this.embedded) downloadCanvas(fileName(), await this.embedded.view.toCanvas(PNG_SCALE));
    };
    const saveSvg = async (): Promise<void> => {
      if (this.embedded) download(fileName(), "svg", await this.embedded.view.toSVG());
    };
    return element(
      "span",
      { className: "fl-save", role: "group", ariaLabel: "Save as" },
      button("PNG", "Save the figure as PNG", () => void savePng()),
      button("SVG", "Save the figure as SVG", () => void saveSvg()),
      button("CSV", "Save the data on screen as CSV", () => download(fileName(), "csv", csv())),
    );
  }

  dispose(): void {
    this.isDisposed = true;
    this.resizes.disconnect();
    this.stopWatchingTheme();
    this.replace(undefined);
  }

  private async catchUp(): Promise<void> {
    this.isDrawing = true;
    this.node.ariaBusy = "true";
    while (this.isStale && !this.isDisposed) {
      this.isStale = false;
      await this.drawOnce().catch((error: unknown) => {
        this.replace(undefined, errorBox(messageOf(error)));
      });
    }
    this.isDrawing = false;
    this.node.ariaBusy = "false";
  }

  private async drawOnce(): Promise<void> {
    const width = Math.max(this.width, NARROWEST);
    const theme = pageTheme();
    const figure = this.draw({ width, theme, rasterToUrl });
    // Off the page until it is whole, so that nothing flickers or jumps.
    const holder = element("div");
    const embedded = await embed(holder, figure.spec, {
      mode: figure.language,
      renderer: "svg",
      actions: false,
      hover: false,
      tooltip: this.options.tooltips ? { theme: theme.dark ? "dark" : "light" } : false,
      defaultStyle: false,
      // Interprets Vega's expressions instead of compiling them, as a strict CSP demands.
      ast: true,
    });
    // Only now, since Vega gives the holder a role and a label of its own.
    Object.assign(holder, {
      role: "img",
      ariaLabel: figure.description,
      ariaRoleDescription: null,
    });
    if (this.isDisposed) return embedded.finalize();
    this.replace({ figure, embedded }, holder);
    this.options.onDrawn?.(figure);
  }

  private replace(next: { figure: Figure; embedded: Result } | undefined, ...shown: Node[]): void {
    this.embedded?.finalize();
    this.embedded = next?.embedded;
    this.figure = next?.figure;
    this.node.replaceChildren(...shown);
  }
}

// One for all figures: a new canvas for each redraw sets off the garbage collector.
const canvas = element("canvas");

function rasterToUrl({ width, height, pixels }: Raster): string {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  // In main memory: a canvas on the GPU is slow to read back.
  const context = canvas.getContext("2d", { willReadFrequently: true });
  context?.putImageData(new ImageData(pixels as ImageDataArray, width, height), 0, 0);
  return canvas.toDataURL();
}
