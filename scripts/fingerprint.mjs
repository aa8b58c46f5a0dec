import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";

function filesAt(place) {
  if (!existsSync(place)) return [];
  if (!statSync(place).isDirectory()) return [place];
  return readdirSync(place)
    .sort()
    .flatMap((name) => filesAt(path.join(place, name)));
}

/** Changes when a file under `places` is added, removed, renamed or edited. Dates do not count. */
export function fingerprint(places) {
  const hash = createHash("sha256");
  for (const file of places.flatMap(filesAt)) hash.update(`${file}\0`).update(readFileSync(file));
  return hash.digest("hex");
}
