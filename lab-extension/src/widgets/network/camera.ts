import { Box3, MOUSE, PerspectiveCamera, Spherical, Vector3 } from "three";
import type { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { Geometry } from "../../../../kernel-lib/src/browser";

const FIELD_OF_VIEW = 28;
const HALF_TANGENT = Math.tan((FIELD_OF_VIEW * Math.PI) / 360);
const FLIGHT_MILLISECONDS = 450;
/** From here, a node is seen with its near neighbours. */
const CLOSE_DISTANCE = 14;
/** Room for stubs and the nodes' own size. */
const MARGIN = 0.6;

/** Where the camera is. Viewports that share one move together. */
export class Rig {
  readonly camera = new PerspectiveCamera(FIELD_OF_VIEW);
  readonly target = new Vector3();
  /** Whether what stands between the camera and its target is cut away. */
  isCutAway = false;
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
    return this.isCutAway ? this.camera.position.distanceTo(this.target) - 0.75 : 0;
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

  /** Frames the whole machine, seen from `direction` or else from where the camera is. */
  fit(points: readonly Vector3[], aspect: number, direction: Vector3 = this.offset()): void {
    this.land();
    const forward = direction.clone().normalize();
    const right = new Vector3(0, 1, 0).cross(forward).normalize();
    const up = forward.clone().cross(right);
    const centre = new Box3().setFromPoints([...points]).getCenter(this.target);
    const offset = new Vector3();
    let distance = CLOSE_DISTANCE;
    for (const point of points) {
      offset.subVectors(point, centre);
      const sideways = (Math.abs(offset.dot(right)) + MARGIN) / aspect;
      const needed = (Math.max(sideways, Math.abs(offset.dot(up)) + MARGIN) * 1.03) / HALF_TANGENT;
      distance = Math.max(distance, offset.dot(forward) + needed);
    }
    this.camera.position.copy(centre).addScaledVector(forward, distance);
    this.isCutAway = false;
    this.moved();
  }

  flyTo(point: Vector3): void {
    this.land();
    const [from, offset, start] = [this.target.clone(), this.offset(), performance.now()];
    const zoom = Math.min(CLOSE_DISTANCE / offset.length(), 1);
    const isInstant = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const step = (): void => {
      const elapsed = isInstant ? 1 : (performance.now() - start) / FLIGHT_MILLISECONDS;
      const share = 1 - (1 - Math.min(elapsed, 1)) ** 3;
      this.target.lerpVectors(from, point, share);
      this.camera.position.copy(this.target).addScaledVector(offset, zoom ** share);
      this.flight = elapsed < 1 ? requestAnimationFrame(step) : 0;
      this.isCutAway = !this.isFlying;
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

/** The points that a fitted view must hold. */
export function outlineOf({ positions, layout }: Geometry): Vector3[] {
  const at = (node: number): Vector3 => new Vector3().fromArray(positions, node * 3);
  return [
    ...Array.from(layout.sizes, (_, node) => at(node)),
    ...layout.labels.map(({ node, offset }) => at(node).add(new Vector3(...offset))),
  ];
}
