import { Box3, MOUSE, PerspectiveCamera, Spherical, Vector3 } from "three";
import type { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { Layout } from "../../../../kernel-lib/src/browser";

const FIELD_OF_VIEW = 28;
const HALF_TANGENT = Math.tan((FIELD_OF_VIEW * Math.PI) / 360);
const FLIGHT_MILLISECONDS = 450;
/** The camera comes no closer of itself than makes a node this many pixels wide. */
const LARGEST_NODE = 34;
/** Room for stubs and the nodes' own size. */
const MARGIN = 0.6;

/** What a view must hold. */
export interface Outline {
  readonly points: readonly Vector3[];
  /** The edge of the largest node. */
  readonly nodeSize: number;
  /** Pixels to leave for labels. */
  readonly padding: Readonly<Record<"left" | "right" | "top" | "bottom", number>>;
  /** What to have in the very middle, if that costs no zoom. */
  readonly subject?: Vector3;
}

type Canvas = Pick<HTMLElement, "clientWidth" | "clientHeight">;

/** Where the camera is. Viewports that share one move together. */
export class Rig {
  readonly camera = new PerspectiveCamera(FIELD_OF_VIEW);
  readonly target = new Vector3();
  /** What stands further than this in front of the target is cut away. */
  cutRadius: number | undefined;
  /** Until the user moves the camera, it is fitted anew when the canvas changes size. */
  isUntouched = true;
  private readonly listeners = new Set<() => void>();
  private flight = 0;

  onMove(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  get isFlying(): boolean {
    return this.flight !== 0;
  }

  /** The depth before which nothing is drawn. */
  get nearest(): number {
    return this.cutRadius === undefined ? 0 : this.offset().length() - this.cutRadius;
  }

  /** The size of a pixel at depth 1, on a canvas of this height. */
  pixelSize(height: number): number {
    return (2 * HALF_TANGENT) / height;
  }

  /** Readies the camera's matrices for a canvas of this shape. */
  prepare(aspect: number, reach: number): void {
    const { camera } = this;
    const distance = camera.position.distanceTo(this.target);
    Object.assign(camera, { aspect, near: distance / 50, far: distance + reach * 4 + 10 });
    camera.lookAt(this.target);
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
  }

  /** Frames an outline at once, seen from `viewpoint` or else from where the camera is. */
  fit(outline: Outline, canvas: Canvas, viewpoint?: Layout["viewpoint"]): void {
    this.land();
    const forward = (viewpoint ? new Vector3(...viewpoint) : this.offset()).normalize();
    const { centre, distance } = this.framing(outline, canvas, forward);
    this.camera.position.copy(this.target.copy(centre)).addScaledVector(forward, distance);
    this.cutRadius = undefined;
    this.moved();
  }

  /** Glides to frame an outline, and then cuts away what stands in front of it. */
  flyTo(outline: Outline, canvas: Canvas): void {
    if (canvas.clientHeight === 0 || outline.points.length === 0) return;
    this.land();
    const [from, offset, start] = [this.target.clone(), this.offset(), performance.now()];
    const { centre, distance } = this.framing(outline, canvas, offset.clone().normalize());
    const zoom = distance / offset.length();
    const radius = outline.points.reduce((most, at) => Math.max(most, at.distanceTo(centre)), 0);
    const isInstant = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const step = (): void => {
      const elapsed = isInstant ? 1 : (performance.now() - start) / FLIGHT_MILLISECONDS;
      const share = 1 - (1 - Math.min(elapsed, 1)) ** 3;
      this.target.lerpVectors(from, centre, share);
      this.camera.position.copy(this.target).addScaledVector(offset, zoom ** share);
      this.flight = elapsed < 1 ? requestAnimationFrame(step) : 0;
      this.cutRadius = this.isFlying ? undefined : radius + MARGIN;
      this.moved();
    };
    this.isUntouched = false;
    step();
  }

  /** Turns by angles in radians, and multiplies the distance by `zoom`. */
  orbit(sideways: number, upwards: number, zoom = 1): void {
    const place = new Spherical().setFromVector3(this.offset());
    place.set(place.radius * zoom, place.phi - upwards, place.theta + sideways).makeSafe();
    this.camera.position.setFromSpherical(place).add(this.target);
    this.isUntouched = false;
    this.moved();
  }

  /** Slides the flat view, by shares of the distance. */
  pan(sideways: number, upwards: number): void {
    const shift = new Vector3(sideways, upwards, 0).multiplyScalar(this.offset().length());
    this.camera.position.add(shift);
    this.target.add(shift);
    this.isUntouched = false;
    this.moved();
  }

  /** Stops a flight where it is. */
  land(): void {
    cancelAnimationFrame(this.flight);
    this.flight = 0;
  }

  moved(): void {
    for (const listener of this.listeners) listener();
  }

  /** Where to look, and from how far along `forward`, to hold an outline. */
  private framing(
    { points, nodeSize, padding, subject }: Outline,
    { clientWidth: width, clientHeight: height }: Canvas,
    forward: Vector3,
  ): { centre: Vector3; distance: number } {
    const right = new Vector3(0, 1, 0).cross(forward).normalize();
    const up = forward.clone().cross(right);
    const pixel = this.pixelSize(height);
    // However long the labels are, the nodes keep a part of the picture.
    const across = (Math.max(width - padding.left - padding.right, width / 5) * pixel) / 2;
    const down = (Math.max(height - padding.top - padding.bottom, height / 5) * pixel) / 2;
    const closest = nodeSize / (LARGEST_NODE * pixel);
    const offset = new Vector3();
    const distanceFrom = (centre: Vector3): number =>
      points.reduce((most, point) => {
        offset.subVectors(point, centre);
        const sideways = (Math.abs(offset.dot(right)) + MARGIN) / across;
        const upwards = (Math.abs(offset.dot(up)) + MARGIN) / down;
        return Math.max(most, offset.dot(forward) + Math.max(sideways, upwards));
      }, closest);

    if (subject && distanceFrom(subject) === closest) return { centre: subject, distance: closest };
    const centre = new Box3().setFromPoints([...points]).getCenter(new Vector3());
    // What is near looks larger, so the middle of the machine is not the middle of its picture.
    for (const axis of [right, up]) {
      const distance = distanceFrom(centre);
      let [low, high] = points.length > 0 ? [Infinity, -Infinity] : [0, 0];
      for (const point of points) {
        offset.subVectors(point, centre);
        const seen = offset.dot(axis) / (1 - offset.dot(forward) / distance);
        [low, high] = [Math.min(low, seen), Math.max(high, seen)];
      }
      centre.addScaledVector(axis, (low + high) / 2);
    }
    const distance = distanceFrom(centre);
    const shift = (distance * pixel) / 2;
    centre.addScaledVector(right, (padding.right - padding.left) * shift);
    centre.addScaledVector(up, (padding.top - padding.bottom) * shift);
    return { centre, distance };
  }

  private offset(): Vector3 {
    return this.camera.position.clone().sub(this.target);
  }
}

/** In the flat view a drag slides the picture, as there is nothing to orbit. */
export function setFlatControls(controls: OrbitControls, isFlat: boolean): void {
  controls.enableRotate = !isFlat;
  controls.zoomToCursor = isFlat;
  controls.mouseButtons.LEFT = isFlat ? MOUSE.PAN : MOUSE.ROTATE;
}
