import { element } from "./dom";

const LONGEST_NAME = 120;
/** The browser reads the file some time after the click. */
const RELEASE_DELAY = 60_000;

export function download(stem: string, extension: string, content: Blob | string): void {
  const href = URL.createObjectURL(content instanceof Blob ? content : new Blob([content]));
  const name = stem.replace(/[^\p{L}\p{N}_]+/gu, "-").replace(/^-|-$/g, "") || "fleetlens";
  element("a", { href, download: `${name.slice(0, LONGEST_NAME)}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), RELEASE_DELAY);
}

export function downloadCanvas(stem: string, canvas: HTMLCanvasElement): void {
  canvas.toBlob((blob) => {
    if (blob) download(stem, "png", blob);
  });
}
