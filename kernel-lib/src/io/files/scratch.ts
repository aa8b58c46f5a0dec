import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { explainRefusal } from "./write";

/** Lends a private folder, which is removed afterwards. */
export async function withScratchFolder<Result>(
  use: (folder: string) => Promise<Result>,
): Promise<Result> {
  const folder = explainRefusal("Set TMPDIR to a folder that you can write to.", () =>
    mkdtempSync(path.join(tmpdir(), "fleetlens-")),
  );
  try {
    return await use(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
