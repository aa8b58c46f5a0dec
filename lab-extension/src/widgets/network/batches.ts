import {
  BoxGeometry,
  BufferAttribute,
  BufferGeometry,
  DynamicDrawUsage,
  InstancedBufferAttribute,
  InstancedBufferGeometry,
  LineSegments,
  Mesh,
  Points,
  Sphere,
  type Object3D,
  type ShaderMaterial,
} from "three";
import type { Geometry } from "../../../../kernel-lib/src/browser";
import { createMaterial, type ViewUniforms } from "./materials";

/** All the nodes, or all the links, in one draw call. */
export interface Batch {
  readonly object: Object3D;
  paint(words: Uint32Array): void;
  dispose(): void;
}

// Past these counts, cubes become points and ribbons become lines, which cost far less.
const MOST_CUBES = 4096;
const MOST_RIBBONS = 30_000;

export function nodeBatch({ positions, layout }: Geometry, uniforms: ViewUniforms): Batch {
  const count = layout.sizes.length;
  if (count > MOST_CUBES) {
    const points = new BufferGeometry()
      .setAttribute("position", new BufferAttribute(positions, 3))
      .setAttribute("size", new BufferAttribute(layout.sizes, 1));
    return batchOf(new Points(points, createMaterial("points", uniforms)), count, 1);
  }
  const box = new BoxGeometry();
  const cubes = new InstancedBufferGeometry()
    .setIndex(box.index)
    .setAttribute("position", box.getAttribute("position"))
    .setAttribute("normal", box.getAttribute("normal"))
    .setAttribute("centre", new InstancedBufferAttribute(positions, 3))
    .setAttribute("size", new InstancedBufferAttribute(layout.sizes, 1));
  cubes.instanceCount = count;
  return batchOf(new Mesh(cubes, createMaterial("cubes", uniforms)), count, 1);
}

const RIBBON_TRIANGLES = [0, 1, 2, 2, 1, 3];

export function linkBatch({ segments }: Geometry, uniforms: ViewUniforms): Batch {
  const count = segments.length / 6;
  if (count > MOST_RIBBONS) {
    const lines = new BufferGeometry().setAttribute("position", new BufferAttribute(segments, 3));
    return batchOf(new LineSegments(lines, createMaterial("lines", uniforms)), count, 2);
  }
  // Four corners a link: both sides of its start, then both sides of its end.
  const ends = new Float32Array(count * 12);
  const along = new Float32Array(count * 12);
  for (let corner = 0; corner < count * 4; corner++) {
    const start = (corner >> 2) * 6;
    for (let axis = 0; axis < 3; axis++) {
      ends[corner * 3 + axis] = segments[start + (corner & 2 ? 3 : 0) + axis];
      along[corner * 3 + axis] = segments[start + 3 + axis] - segments[start + axis];
    }
  }
  const sides = new Float32Array(count * 4).map((_, corner) => (corner & 1 ? 1 : -1));
  const triangles = new Uint32Array(count * 6).map(
    (_, at) => Math.floor(at / 6) * 4 + RIBBON_TRIANGLES[at % 6],
  );
  const ribbons = new BufferGeometry()
    .setIndex(new BufferAttribute(triangles, 1))
    .setAttribute("position", new BufferAttribute(ends, 3))
    .setAttribute("along", new BufferAttribute(along, 3))
    .setAttribute("side", new BufferAttribute(sides, 1));
  return batchOf(new Mesh(ribbons, createMaterial("ribbons", uniforms)), count, 4);
}

function batchOf(
  object: Object3D & { geometry: BufferGeometry; material: ShaderMaterial },
  count: number,
  shadesEach: number,
): Batch {
  const { geometry, material } = object;
  const shades = new Uint32Array(count * shadesEach);
  const Attribute =
    geometry instanceof InstancedBufferGeometry ? InstancedBufferAttribute : BufferAttribute;
  const attribute = new Attribute(new Uint8Array(shades.buffer), 4, true);
  geometry.setAttribute("shade", attribute.setUsage(DynamicDrawUsage));
  // Nothing is culled or sorted, so three.js need not measure the geometry.
  geometry.boundingSphere = new Sphere();
  object.frustumCulled = false;
  object.visible = count > 0;
  return {
    object,
    paint(words) {
      for (let index = 0, at = 0; index < count; index++) {
        for (let copy = 0; copy < shadesEach; copy++) shades[at++] = words[index];
      }
      attribute.needsUpdate = true;
    },
    dispose() {
      geometry.dispose();
      material.dispose();
    },
  };
}
