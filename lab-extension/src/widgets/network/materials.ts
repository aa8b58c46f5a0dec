import { DoubleSide, ShaderMaterial } from "three";
import { FADED } from "../../../../kernel-lib/src/browser";

/** What the shaders need to know of the view. */
export type ViewUniforms = Record<
  /** The size of a CSS pixel at depth 1. */
  | "pixelSize"
  | "pixelRatio"
  /** What is nearer than this depth is cut away. */
  | "nearest"
  /** 1 in the flat view, else 0. */
  | "flatness"
  /** 1 while what has the least emphasis is the backdrop of a focus or of a lit job, else 0. */
  | "hasFocus",
  { value: number }
>;

// Quiet nodes shrink, so that the busy ones show through a dense machine.
const QUIET_SIZE = 0.6;
export const BUSY_SIZE = 1.25;

/** What the shaders multiply the size of a node with this shade by, outside the flat view. */
export function growthOf(shade: number): number {
  return QUIET_SIZE + ((BUSY_SIZE - QUIET_SIZE) * (shade >>> 24)) / 255;
}

// `shade` is a word of `paintValues`: a colour, then an emphasis in which 0 means hidden.
const PRELUDE = `
  uniform float pixelSize, pixelRatio, nearest, flatness, hasFocus;
  attribute vec4 shade;
  varying vec3 colour;

  vec3 seen(vec3 point) { return (modelViewMatrix * vec4(point, 1.0)).xyz; }

  float faded() { return hasFocus * step(shade.a * 255.0, ${FADED}.5); }

  float grown(float size) {
    return size * mix(mix(${QUIET_SIZE}, ${BUSY_SIZE}, shade.a), 1.0, flatness * (1.0 - faded()));
  }

  void place(vec3 point, float depth) {
    bool isHidden = shade.a == 0.0 || depth < nearest;
    gl_Position = isHidden ? vec4(2.0, 2.0, 2.0, 1.0) : projectionMatrix * vec4(point, 1.0);
    // What is faded has the far half of the depths, so it hides nothing that is in focus.
    gl_Position.z = mix(gl_Position.z, gl_Position.w * (2.0 * faded() - 1.0), 0.5 * hasFocus);
    colour = shade.rgb;
  }`;

const VERTEX_SHADERS = {
  // The face towards +z, which the flat view shows, has exactly the colour of the scale.
  cubes: `
    attribute vec3 centre;
    attribute float size;
    void main() {
      place(seen(centre + position * grown(size) * vec3(1.0, 1.0, 1.0 - 0.9 * flatness)), -seen(centre).z);
      colour *= 1.0 - (0.2 * abs(normal.x) + 0.09 * abs(normal.y)) * (1.0 - faded());
    }`,
  points: `
    attribute float size;
    void main() {
      vec3 centre = seen(position);
      place(centre + vec3(0.0, 0.0, size / 2.0), -centre.z);
      gl_PointSize = max(grown(size) / (-centre.z * pixelSize), 1.5) * pixelRatio;
    }`,
  // Bands that face the camera, wider for busier links and when seen from near.
  ribbons: `
    attribute vec3 along;
    attribute float side;
    void main() {
      vec3 end = seen(position);
      vec3 across = normalize(cross(mat3(modelViewMatrix) * along, end));
      float emphasis = shade.a * shade.a;
      float least = mix(1.0, 3.0, emphasis) * -end.z * pixelSize;
      float width = min(max(least, mix(0.03, 0.13, emphasis)), least * 3.0);
      // Towards the camera, so that a busy link is in front of quiet ones in its plane.
      vec3 lift = normalize(-end) * mix(0.04, 0.008, flatness) * shade.a;
      place(end + lift + across * side * width / 2.0, nearest);
      depth = -end.z;
    }`,
  lines: `
    void main() {
      vec3 end = seen(position);
      place(end, nearest);
      depth = -end.z;
    }`,
};

export function createMaterial(
  kind: keyof typeof VERTEX_SHADERS,
  uniforms: ViewUniforms,
): ShaderMaterial {
  // A link may cross the cut, so it is cut pixel by pixel.
  const isLink = kind === "ribbons" || kind === "lines";
  return new ShaderMaterial({
    uniforms,
    ...(isLink && { side: DoubleSide }),
    vertexShader: `${PRELUDE}\n${isLink ? "varying float depth;" : ""}\n${VERTEX_SHADERS[kind]}`,
    fragmentShader: `
      varying vec3 colour;
      ${isLink ? "uniform float nearest; varying float depth;" : ""}
      void main() {
        ${isLink ? "if (depth < nearest) discard;" : ""}
        gl_FragColor = vec4(colour, 1.0);
      }`,
  });
}
