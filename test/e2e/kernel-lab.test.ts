import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { writeNotebook } from "../support/jupyter";
import { openLab } from "../support/lab";

test("JupyterLab highlights TypeScript, discards a cell that is run again, and interrupts", async () => {
  const folder = mkdtempSync(join(tmpdir(), "fleetlens notebook "));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  writeNotebook(join(folder, "kernel.ipynb"), [
    `interface Probe {}
     const host = globalThis[Symbol.for("fleetlens.kernel-host")];
     host.currentCell().onDiscard(() => console.log("discarded"));`,
    `await null; console.log("spinning"); for (;;) {}`,
  ]);
  const lab = await openLab(folder);
  onTestFinished(lab.stop);
  await lab.openNotebook("kernel.ipynb");

  // Only a highlighted word has an element of its own, and this one is TypeScript's alone.
  const tokens = lab.page.locator(".jp-Cell .cm-line span");
  await expect.poll(() => tokens.allTextContents()).toContain("interface");

  const outputs = lab.page.locator(".jp-OutputArea-output");
  await lab.execute("notebook:run-cell");
  const running = lab.runAllCells({ allowErrors: true });
  await outputs.getByText("spinning").waitFor();
  await lab.execute("notebook:interrupt-kernel");
  expect(await running).toMatchObject([
    [{ text: "discarded\n" }],
    [{ text: "spinning\n" }, { ename: "Interrupted" }],
  ]);
});
