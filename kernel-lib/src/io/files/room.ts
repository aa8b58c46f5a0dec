import { constants } from "node:os";

export const MAKE_ROOM = "Make room on that disk or in your quota, or write elsewhere.";

const { ENOSPC, EDQUOT, EFBIG } = constants.errno;

/** A full disk, a spent quota, or `ulimit -f`. Node has no name for a spent quota, only its number. */
export function isOutOfRoom(error: unknown): error is Error {
  if (!(error instanceof Error && "errno" in error)) return false;
  return [ENOSPC, EDQUOT, EFBIG].includes(-Number(error.errno));
}
