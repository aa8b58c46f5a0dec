import { element } from "./dom";

const LONGEST_NAME = 120;
/** The browser reads the file some time after the click. */
const RELEASE_DELAY = 60_000;

/** Returns the file's name. */
export function download(stem: string, extension: string, content: Blob | string): string {
  const href = URL.createObjectURL(content instanceof Blob ? content : new Blob([content]));
  const name = stem.replace(/[^\p{L}\p{N}_]+/gu, "-").replace(/^-|-$/g, "") || "fleetlens";
  const file = `${name.slice(0, LONGEST_NAME)}.${extension}`;
  element("a", { href, download: file }).click();
  setTimeout(() => URL.revokeObjectURL(href), RELEASE_DELAY);
  return file;
}

export function downloadCanvas(stem: string, canvas: HTMLCanvasElement): void {
  canvas.toBlob((blob) => {
    if (blob) download(stem, "png", blob);
  });
}
