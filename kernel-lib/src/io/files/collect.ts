/** All of the bytes. `checkSize` throws as soon as there are too many. */
export async function collected(
  chunks: AsyncIterable<Uint8Array>,
  checkSize: (bytes: number) => void,
): Promise<Uint8Array> {
  const pieces: Uint8Array[] = [];
  let size = 0;
  for await (const piece of chunks) {
    checkSize((size += piece.length));
    pieces.push(piece);
  }
  return Buffer.concat(pieces);
}
