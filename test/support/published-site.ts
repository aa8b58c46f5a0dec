import path from "node:path";
import { contentName, SIGNATURE } from "../../kernel-lib/src/report/files";
import { publish } from "../../kernel-lib/src/report/publish";
import { scratchFolder } from "./report";

export function site(night: string) {
  const parts = new Map(
    ["a", "b"].map((stem) => [contentName(stem, "html", stem + night), stem + night]),
  );
  return { front: SIGNATURE + night, parts };
}

export function published(night: string) {
  const folder = scratchFolder();
  const front = path.join(folder, "index.html");
  publish(front, site(night));
  return { folder, front };
}
