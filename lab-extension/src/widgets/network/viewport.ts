import { Scene } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type {
  Geometry,
  Plane,
  Shades,
  Sketch,
  Target,
  Theme,
  Topology,
} from "../../../../kernel-lib/src/browser";
import { element } from "../shared/dom";
import { drawMarker } from "./annotations";
import { linkBatch, nodeBatch, type Batch } from "./batches";
import { setFlatControls, type Rig } from "./camera";
import { focusOutline, reachOf, wholeOutline } from "./framing";
import { Labeller } from "./labeller";
import type { ViewUniforms } from "./materials";
import { boxesOfWords, drawSketch, planeOf } from "./overlay/draw-sketch";
import { Projection } from "./projection";
import { renderOnto } from "./renderer";
import type { Staging } from "./staging";

const MOST_PIXEL_RATIO = 2;

export interface DrawReport {
  readonly drawCalls: number;
  /** The time spent in WebGL and in copying its picture. */
  readonly glMilliseconds: number;
}

/** A canvas that shows a geometry through a rig. It draws only when told to. */
export class Viewport {
  readonly canvas = element("canvas", {
    className: "fl-viewport",
    tabIndex: 0,
    role: "application",
    ariaLabel: "The network. Arrows turn it, + and − zoom, and 0 resets the view.",
  });
  isFlat = false;
  private readonly scene = new Scene();
  private readonly controls: OrbitControls;
  private readonly uniforms: ViewUniforms = {
    pixelSize: { value: 1 },
    pixelRatio: { value: 1 },
    nearest: { value: 0 },
    flatness: { value: 0 },
    hasFocus: { value: 0 },
  };
  private content: { geometry: Geometry; nodes: Batch; links: Batch; reach: number } | undefined;

  private staging: Staging | undefined;
  private wantsFit = false;
  private readonly labeller: Labeller;

  constructor(
    topology: Topology,
    readonly rig: Rig,
    readonly shades: Shades,
  ) {
    const { canvas } = this;
    this.labeller = new Labeller(topology, shades);
    // The wheel scrolls the notebook until the canvas is clicked.
    canvas.addEventListener("wheel", (event) => {
      if (document.activeElement !== canvas && !event.ctrlKey) event.stopImmediatePropagation();
    });
    canvas.addEventListener("pointerdown", () => canvas.focus({ preventScroll: true }));
    // A right-drag pans, so the page's menu stays shut.
    canvas.addEventListener("contextmenu", (event) => event.stopPropagation());
    this.controls = new OrbitControls(rig.camera, canvas);
    this.controls.target = rig.target;
    this.controls.addEventListener("start", () => rig.land());
    this.controls.addEventListener("change", () => {
      rig.isUntouched = false;
      rig.moved();
    });
  }

  get geometry(): Geometry | undefined {
    return this.content?.geometry;
  }

  get hasFocus(): boolean {
    return this.staging?.focus !== undefined;
  }

  /** Takes up the shades and any new staging, and moves the camera as that calls for. */
  show(staging: Staging, isDimmed = false): void {
    const { rig, canvas, staging: before } = this;
    const { geometry, focus, isFlat, isCloseUp, framed } = staging;
    this.staging = staging;
    if (geometry !== before?.geometry) this.setGeometry(geometry, isFlat);
    this.uniforms.hasFocus.value = Number(focus !== undefined || isDimmed);
    this.content?.nodes.paint(this.shades.nodes);
    this.content?.links.paint(this.shades.links);

    const isNewLayout = geometry.layout !== before?.geometry.layout;
    if (isNewLayout || this.wantsFit) this.fit();
    else if (framed !== before.framed) this.fit({ keepAngle: true });
    this.wantsFit = false;
    if (!focus) rig.cutRadius = undefined;
    else if (!isCloseUp && (isNewLayout || focus !== before.focus))
      rig.flyTo(focusOutline(staging), canvas);
  }

  /** Has the next staging framed afresh. */
  fitNext(): void {
    this.wantsFit = true;
  }

  /** Frames all that is staged, from the layout's own viewpoint unless `keepAngle` is set. */
  fit({ keepAngle = false } = {}): void {
    const { staging, canvas, rig } = this;
    if (!staging || canvas.clientHeight === 0) return;
    const outline = wholeOutline(staging, (label) => this.labeller.widthOf(label));
    rig.fit(outline, canvas, keepAngle ? undefined : staging.geometry.layout.viewpoint);
    rig.isUntouched ||= !keepAngle;
  }

  pick({ offsetX, offsetY }: MouseEvent): Target | undefined {
    return this.geometry && this.projection().pick(this.geometry, this.shades, offsetX, offsetY);
  }

  draw(theme: Theme, marked: Target | undefined, sketchOn?: (plane: Plane) => Sketch): DrawReport {
    const { canvas, rig, uniforms, staging } = this;
    const context = canvas.getContext("2d");
    if (!context || !staging || canvas.clientHeight === 0)
      return { drawCalls: 0, glMilliseconds: 0 };
    const ratio = Math.min(devicePixelRatio, MOST_PIXEL_RATIO);
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) =>
      Math.max(Math.round(size * ratio), 1),
    );
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    const projection = this.projection();
    uniforms.pixelSize.value = projection.pixelSize;
    uniforms.pixelRatio.value = ratio;
    uniforms.nearest.value = this.isFlat ? 0 : rig.nearest;

    const start = performance.now();
    context.resetTransform();
    context.fillStyle = theme.background;
    context.fillRect(0, 0, width, height);
    const drawCalls = renderOnto(context, this.scene, rig.camera);
    const glMilliseconds = performance.now() - start;
    context.scale(ratio, ratio);
    const sketch = sketchOn?.(planeOf(projection, staging, this.shades));
    if (sketch) drawSketch(context, sketch, theme);
    if (marked) drawMarker(context, projection, staging.geometry, marked, theme);
    this.labeller.draw(context, projection, staging, theme, sketch ? boxesOfWords(sketch) : []);
    return { drawCalls, glMilliseconds };
  }

  dispose(): void {
    this.clear();
    this.controls.dispose();
  }

  private setGeometry(geometry: Geometry, isFlat: boolean): void {
    this.clear();
    const nodes = nodeBatch(geometry, this.uniforms);
    const links = linkBatch(geometry, this.uniforms);
    this.content = { geometry, nodes, links, reach: reachOf(geometry) };
    this.scene.add(nodes.object, links.object);
    this.isFlat = isFlat;
    this.uniforms.flatness.value = Number(isFlat);
    setFlatControls(this.controls, isFlat);
  }

  private projection(): Projection {
    const { clientWidth, clientHeight } = this.canvas;
    this.rig.prepare(clientWidth / clientHeight, this.content?.reach ?? 0);
    return new Projection(this.rig, clientWidth, clientHeight, this.isFlat, this.hasFocus);
  }

  private clear(): void {
    this.content?.nodes.dispose();
    this.content?.links.dispose();
    this.content = undefined;
    this.scene.clear();
  }
}
