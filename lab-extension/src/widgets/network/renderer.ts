import { WebGLRenderer, type Camera, type Scene } from "three";

// Browsers allow 8 to 16 WebGL contexts, so all viewers share one and copy its picture.
let shared: WebGLRenderer | null | undefined;
const restoreListeners = new Set<() => void>();

function renderer(): WebGLRenderer | null {
  if (shared !== undefined) return shared;
  const canvas = document.createElement("canvas");
  const context = canvas.getContext("webgl2", { antialias: true, alpha: true });
  shared = context && new WebGLRenderer({ canvas, context, alpha: true });
  canvas.addEventListener("webglcontextrestored", () => {
    for (const listener of restoreListeners) listener();
  });
  return shared;
}

export function hasWebGl(): boolean {
  return renderer() !== null;
}

/** A driver may take the context away for a while. Returns the function that stops listening. */
export function onContextRestored(listener: () => void): () => void {
  restoreListeners.add(listener);
  return () => restoreListeners.delete(listener);
}

/** Draws the scene over the whole of `target`, and returns the number of draw calls. */
export function renderOnto(target: CanvasRenderingContext2D, scene: Scene, camera: Camera): number {
  const gl = renderer();
  if (!gl) return 0;
  const { width, height } = target.canvas;
  const source = gl.domElement;
  if (source.width !== width || source.height !== height) gl.setSize(width, height, false);
  gl.render(scene, camera);
  target.drawImage(source, 0, 0);
  return gl.info.render.calls;
}
