import { rmSync } from "node:fs";
import path from "node:path";
import { afterAll, expect, test } from "vitest";
import { fleetlens } from "../support/cli";
import { snippets } from "../support/docs";
import { nbconvert, writeNotebook } from "../support/jupyter";
import { scratchFolder } from "../support/notebooks";
import { hasShared, shared } from "../support/shared";

const folder = scratchFolder();
afterAll(() => rmSync(folder, { recursive: true, force: true }));

const isParameters = (code: string) => code.includes("const data:");
const isPublicData = (code: string) => code.includes("Ezibenroc");
const USE_PARAMETERS = `import * as lens from "fleetlens";
const loaded = await lens.readHistory(data, { changelog, outliers });
await lens.show(lens.histogram(loaded, { cluster, metric }));`;

/** Runs snippets in one notebook, and expects each to show something. */
async function runSnippets(codes: string[]) {
  const sources = codes.map((code) => (isParameters(code) ? code + USE_PARAMETERS : code));
  const { cells } = await nbconvert(writeNotebook(path.join(folder, "readme.ipynb"), sources));
  expect(cells.length).toBeGreaterThan(0);
  for (const { outputs } of cells) {
    expect(outputs!.map(({ output_type }) => output_type)).toContain("display_data");
  }
}

// First, since they write the files that the other snippets read.
test("the README's commands run", async () => {
  const commands = snippets("README.md", "sh")
    .flatMap((block) => block.split("\n"))
    .filter((line) => line.startsWith("npx fleetlens "));
  expect(commands.length).toBeGreaterThan(1);
  for (const command of commands) {
    const { status, stderr } = await fleetlens(command.split(" ").slice(2), { cwd: folder });
    expect(status, `${command}\n${stderr}`).toBe(0);
  }
});

test("the snippets of the README and the API page run", async () => {
  const codes = ["README.md", "docs/api.md"].flatMap((page) => snippets(page, "ts"));
  await runSnippets(codes.filter((code) => !isPublicData(code)));
});

test.skipIf(!hasShared)("the Grid'5000 snippet runs on a local copy of its files", async () => {
  const local = `const folder = ${JSON.stringify(shared("data/grid5000"))};`;
  const codes = snippets("README.md", "ts").filter(isPublicData);
  await runSnippets(codes.map((code) => code.replace(/const folder = .*/, local)));
});
