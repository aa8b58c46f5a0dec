import { FleetlensError, type Place } from "../../core/error";
import { formatCount } from "../../core/format";

export const MOST_NODES = 1_000_000;
const MOST_CABLES = 4_000_000;
const MOST_FILE_BYTES = 256e6;

/** Called before anything of that size is made, wherever the size is known in advance. */
export function checkSize(nodes: number, cables: number, place?: Place): void {
  if (nodes <= MOST_NODES && cables <= MOST_CABLES) return;
  const limit =
    nodes > MOST_NODES ? `${formatCount(MOST_NODES)} nodes` : `${formatCount(MOST_CABLES)} cables`;
  throw new FleetlensError(
    `The topology is past the limit of ${limit}. Check its sizes, or take a part of the machine.`,
    place,
  );
}

export function checkFileSize(file: string, bytes: number): void {
  if (bytes <= MOST_FILE_BYTES) return;
  throw new FleetlensError(
    `The file is past the limit of ${MOST_FILE_BYTES / 1e6} MB. Check that it is the right one.`,
    { file },
  );
}
