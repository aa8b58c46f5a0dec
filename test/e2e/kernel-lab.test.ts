import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { writeNotebook } from "../support/jupyter";
import { openLab } from "../support/lab";

test("JupyterLab highlights TypeScript, discards a cell that is run again, interrupts, and shows help and tracebacks", async () => {
  const folder = mkdtempSync(join(tmpdir(), "fleetlens notebook "));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  writeNotebook(join(folder, "kernel.ipynb"), [
    `interface Probe {}
     const host = globalThis[Symbol.for("fleetlens.kernel-host")];
     host.currentCell().onDiscard(() => console.log("discarded"));`,
    `const early = 7; await null; console.log("spinning"); for (;;) {}`,
    `const fans: number[] = early > 0 ? null : [];\n\nfans.length`,
    `parseInt()`,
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
    [],
    [],
  ]);

  const editors = lab.page.locator(".jp-Cell .cm-content");
  await editors.nth(2).click();
  await lab.page.keyboard.press("Control+Enter");
  await outputs.getByText(/at In\[\d\], line 3\s+fans.length/).waitFor();

  await editors.nth(3).click();
  for (const key of ["End", "ArrowLeft", "Shift+Tab"]) await lab.page.keyboard.press(key);
  await expect
    .poll(() => lab.page.locator(".jp-Tooltip").textContent())
    .toMatch(/parseInt\(string: string, radix\?: number\): number\s+Converts a string/);
});
