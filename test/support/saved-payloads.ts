import { readFileSync } from "node:fs";
import path from "node:path";
import { MIME_TYPE } from "../../kernel-lib/src/views/shared/view";
import { projectRoot } from "./shared";

const read = (file: string) =>
  JSON.parse(readFileSync(path.join(projectRoot, "test", file), "utf8"));

const released = read("release/fixtures/7b41c32/outputs.json");
const [torus, fatTree] = read("views/fixtures/network-v1.json");
const [suspects, findings] = read("views/fixtures/network-overlays-v1.json");

/** Payloads as notebooks hold them, by name. Every kind of view needs at least one. */
export const savedPayloads = {
  ...Object.fromEntries(Object.keys(released).map((name) => [name, released[name][MIME_TYPE]])),
  "network on a log scale": torus,
  "network of scores": fatTree,
  "network with suspects": suspects,
  "network with findings": findings,
  "alert board": read("views/fixtures/alert-board-v1.json"),
  peers: read("views/fixtures/ranking-v1.json")[0],
  comparison: read("views/fixtures/ranking-v1.json")[1],
  table: read("views/fixtures/table-v1.json"),
};

/** The other payloads that pin format 1. */
export const formatFixtures = [
  ...["diagnostics", "explanation", "summary", "triage", "tuning"].map((name) =>
    read(`views/fixtures/${name}-v1.json`),
  ),
  ...read("views/fixtures/outputs-v1.ipynb").cells.map(({ outputs }) => outputs[0].data[MIME_TYPE]),
];
