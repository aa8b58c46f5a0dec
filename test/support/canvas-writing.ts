// These run in the page. They see what a viewer draws, and ask its code nothing.

/** Keeps on the canvas what WebGL last drew, and the ink of each text written over it. */
export function watchWriting(canvas: HTMLCanvasElement) {
  const context = canvas.getContext("2d")!;
  const { drawImage, fillText } = CanvasRenderingContext2D.prototype;
  context.drawImage = (...image) => {
    drawImage.apply(context, image);
    canvas.seen = { under: context.getImageData(0, 0, canvas.width, canvas.height), texts: [] };
  };
  context.fillText = (text, x, y) => {
    const ink = context.measureText(text);
    canvas.seen.texts.push({
      text,
      left: x - ink.actualBoundingBoxLeft,
      right: x + ink.actualBoundingBoxRight,
      top: y - ink.actualBoundingBoxAscent,
      bottom: y + ink.actualBoundingBoxDescent,
    });
    fillText.call(context, text, x, y);
  };
}

/**
 * The texts, and those that are cut off, touch another or cover a node. Nodes are told by their
 * colour, so the view must be light and have no counters.
 */
export function readWriting(canvas: HTMLCanvasElement) {
  const { under, texts } = canvas.seen;
  const isNode = (x: number, y: number) => under.data[4 * (y * under.width + x)] < 110;
  const isBad = (one) => {
    if (one.left < 0 || one.top < 0 || one.right > under.width || one.bottom > under.height)
      return true;
    for (let y = Math.ceil(one.top); y < one.bottom; y++) {
      for (let x = Math.ceil(one.left); x < one.right; x++) if (isNode(x, y)) return true;
    }
    return texts.some(
      (other) =>
        other !== one &&
        Math.max(one.left, other.left) < Math.min(one.right, other.right) &&
        Math.max(one.top, other.top) < Math.min(one.bottom, other.bottom) - 1,
    );
  };
  const words = (some): string[] => some.map(({ text }) => text);
  return { texts: words(texts), illegible: words(texts.filter(isBad)) };
}
