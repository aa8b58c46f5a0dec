import * as fs from "node:fs";
import path from "node:path";
import { FleetlensError } from "../core/error";
import { withLock } from "../io/files/lock";
import { explainRefusal, writeInFolder } from "../io/files/write";
import { isContentName, SIGNATURE, type Site } from "./files";

const MANIFEST = "fleetlens-files.txt";
const MANIFEST_HEADING = "# Written by fleetlens report, which deletes no file but these.\n";
const REMEDY = "Give the report a folder that you can write to.";

/** Fails before the long work if `publish` would refuse this front page. */
export function checkDestination(front: string): void {
  explainRefusal(REMEDY, () => readOurs(front, SIGNATURE));
}

/**
 * Puts a report in the place of the last one. Until the front page is renamed into place, the old
 * report is whole; from then on, the new one is. Returns the report's files.
 */
export function publish(front: string, site: Site, ownsFolder = true): string[] {
  const folder = path.dirname(front);
  const inside = (name: string): string => path.join(folder, name);
  const manifest = inside(MANIFEST);
  const names = [...site.parts.keys()];
  // Files are made in a folder of ours, so that whatever a killed run leaves is known to be ours.
  const drafts = inside(".fleetlens-report.draft");
  const put = (file: string, content: string): void => {
    writeInFolder(path.join(drafts, "next"), content);
    fs.renameSync(path.join(drafts, "next"), file);
  };
  const dropDrafts = (): void => fs.rmSync(drafts, { recursive: true, force: true });
  const list = (listed: readonly string[]): void => {
    const lines = [...new Set(listed)].sort().map((name) => `${name}\n`);
    if (lines.length > 0) put(manifest, MANIFEST_HEADING + lines.join(""));
    else if (ownsFolder) fs.rmSync(manifest, { force: true });
  };

  explainRefusal(REMEDY, () => {
    fs.mkdirSync(folder, { recursive: true });
    // Two runs at once would each delete the other's pages.
    withLock(inside(".fleetlens-report.lock"), "report", () => {
      readOurs(front, SIGNATURE);
      const listed = ownsFolder ? readOurs(manifest, MANIFEST_HEADING) : undefined;
      const earlier = new Set(listed?.split("\n").filter(isContentName));
      for (const [name, content] of site.parts) {
        if (!earlier.has(name)) readOurs(inside(name), content);
      }
      dropDrafts();
      try {
        // Listed before they are written, so that the next run clears up after a killed one.
        list([...earlier, ...names]);
        for (const [name, content] of site.parts) put(inside(name), content);
        put(front, site.front);
        for (const name of earlier) {
          if (!site.parts.has(name)) fs.rmSync(inside(name), { force: true });
        }
        list(names);
      } finally {
        dropDrafts();
      }
    });
  });
  return [front, ...names.map(inside), ...(names.length > 0 ? [manifest] : [])];
}

/** The text of a file that starts as ours do, or undefined if there is no file. */
function readOurs(file: string, start: string): string | undefined {
  const stats = fs.lstatSync(file, { throwIfNoEntry: false });
  if (!stats) return undefined;
  const text = stats.isFile() ? fs.readFileSync(file, "utf8") : "";
  if (text.startsWith(start)) return text;
  throw new FleetlensError(
    "This is not part of a fleetlens report, so it is left alone. Move it, or write elsewhere.",
    { file },
  );
}
