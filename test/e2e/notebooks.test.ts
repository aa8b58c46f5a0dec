import { cpSync, rmSync } from "node:fs";
import path from "node:path";
import { afterAll, test } from "vitest";
import { readNotebook } from "../../kernel-lib/src/jupyter/notebook-file";
import { notebooksIn } from "../../kernel-lib/src/jupyter/notebooks";
import { MIME_TYPE } from "../../kernel-lib/src/views/shared/view";
import { nbconvert } from "../support/jupyter";
import { scratchFolder } from "../support/notebooks";
import { expectOwnPicture } from "../support/pictures";
import { projectRoot } from "../support/shared";

const source = path.join(projectRoot, "notebooks");
// The course's index is prose alone, and needs no kernel.
const hasCode = (name: string) =>
  readNotebook(path.join(source, name)).cells.some((cell) => cell.cell_type === "code");
// The long notebooks come before the lessons, so that neither core is left idle at the end.
const names = notebooksIn(source)
  .filter(hasCode)
  .sort((a, b) => a.split(path.sep).length - b.split(path.sep).length);
const folder = scratchFolder();
cpSync(source, folder, { recursive: true });
afterAll(() => rmSync(folder, { recursive: true, force: true }));

// Each has a kernel of its own, so that none can lean on what another has left.
test.concurrent.for(names)(
  "%s runs under nbconvert, and each view has its own picture",
  async (name, { expect }) => {
    const { cells } = await nbconvert(path.join(folder, name));
    const outputs = cells.flatMap((cell) => cell.outputs ?? []);
    expect(outputs.filter((output) => output.name === "stderr")).toEqual([]);
    const views = outputs.flatMap(({ data }) => (data?.[MIME_TYPE] ? [data] : []));
    // The course's index is only prose.
    expect(views.length > 0).toBe(!name.endsWith("0-start-here.ipynb"));
    if (/learn.[1-9]/.test(name)) expect(JSON.stringify(outputs)).toContain("Not answered yet.");
    for (const data of views) {
      if (data[MIME_TYPE].kind === "table") {
        expect(Object.keys(data).sort()).toEqual([MIME_TYPE, "text/html", "text/plain"]);
        expect(String(data["text/html"])).toContain("<td");
        continue;
      }
      expect(Object.keys(data).sort()).toEqual([MIME_TYPE, "image/png", "text/plain"]);
      expect(String(data["image/png"])).toMatch(/^iVBORw0KGgo.{3000}/);
      await expectOwnPicture(data);
    }
  },
);
