import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import {
  exportMapping,
  readHistory,
  readMapping,
  readStream,
  readTopology,
  torus,
  writeReport,
} from "../../kernel-lib/src";
import { drawStill, parsePayload } from "../../kernel-lib/src/views/registry";
import { fromFragment } from "../../kernel-lib/src/views/shared/report-page";
import { LIGHT_THEME } from "../../kernel-lib/src/views/shared/theme";
import { MIME_TYPE } from "../../kernel-lib/src/views/shared/view";
import { asJson, released, releasedJson, releasedText, temporaryFolder } from "./released";

describe("notebook outputs", () => {
  /** As the release showed them, less their pictures. */
  const outputs = releasedJson("outputs.json");
  const surface = { width: 900, theme: LIGHT_THEME, rasterToUrl: () => "data:," };

  test.each(Object.keys(outputs))("a saved %s opens whole, and says the same", (name) => {
    const saved = outputs[name][MIME_TYPE];
    const payload = parsePayload(saved);
    expect(payload).toMatchObject(saved);
    expect(drawStill(payload, surface).description).toBe(outputs[name]["text/plain"]);
  });
});

describe("files", () => {
  // Written by triage in each encoding, by `incidents --write-logs`, and by `demo`.
  const logs = releasedJson("logs/entries.json");

  test.each(Object.keys(logs))("the %s logs give the same entries", async (name) => {
    const isDemo = name === "synthetic";
    const measurements = released(isDemo ? "commands/demo-first-rows.csv" : "inputs/fleet.csv");
    const { changes, outliers } = await readHistory(measurements, {
      changelog: released(`logs/${name}-changelog.csv`),
      outliers: released(`logs/${name}-outliers.csv`),
    });
    expect({ changes, outliers }).toMatchObject(logs[name]);
  });

  test("a recorded stream gives the same topology and frames", async () => {
    const stream = await readStream(released("recording.flstream"));
    expect(asJson(stream)).toMatchObject(releasedJson("recording-read.json"));
  });

  test("a topology saved as JSON gives the same nodes and links", async () => {
    const topology = await readTopology(released("commands/topology.json"));
    expect(asJson(topology)).toMatchObject(releasedJson("topology-read.json"));
  });

  test.each(["bluegene", "rankfile", "hostlist"] as const)(
    "a %s file gives the same mapping, which is written the same",
    async (format) => {
      const file = `mappings/${format}.txt`;
      const machine =
        format === "bluegene"
          ? torus([2, 2])
          : await readTopology(released("inputs/topology.conf"));
      const mapping = await readMapping(machine, released(file));
      expect([...mapping.nodeOf]).toEqual(releasedJson("mappings/nodes-of-ranks.json")[format]);
      expect(exportMapping(machine, mapping, format)).toBe(releasedText(file));
    },
  );
});

describe("reports", () => {
  const LIST = "fleetlens-files.txt";
  const listedIn = (text: string) => text.split("\n").filter((line) => /^[^#]/.test(line));

  const fragmentsIn = (html: string) =>
    [...html.matchAll(/href="[^"#]*(#cluster=[^"]*)"/g)].map(([, fragment]) =>
      fragment.replace(/&(#38|amp);/g, "&"),
    );

  test("a report written by the release is replaced, and the user's files are left", async () => {
    const out = temporaryFolder("report");
    // The released script is too large to keep, and only its name matters.
    const script = listedIn(releasedText(`report/${LIST}`)).find((name) => name.endsWith(".js"));
    writeFileSync(path.join(out, script), "");
    writeFileSync(path.join(out, "notes.txt"), "Mine");

    await writeReport(released("inputs/short.csv"), { out, title: "The next night" });

    const read = (name: string) => readFileSync(path.join(out, name), "utf8");
    const listed = listedIn(read(LIST));
    expect(read("index.html")).toContain("The next night");
    expect(readdirSync(out).sort()).toEqual([...listed, LIST, "index.html", "notes.txt"].sort());
    expect(listed.filter((name) => /^cluster-tiny\./.test(name))).toHaveLength(1);
  });

  test("a report on the same data still has the release's links", async () => {
    const options = { out: temporaryFolder(), synthetic: true };
    const { index } = await writeReport(released("inputs/fleet.csv"), options);
    const links = fragmentsIn(releasedText("report/index.html"));
    expect(links).toContain("#cluster=tiny&metric=temperature&node=3");
    expect(fragmentsIn(readFileSync(index, "utf8"))).toEqual(expect.arrayContaining(links));
  });

  test("a kept link names the same view", () => {
    expect(fromFragment("#cluster=hall+A&metric=d%C3%A9bit&node=3")).toMatchObject({
      cluster: "hall A",
      metric: "débit",
      node: "3",
    });
  });
});
