import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { table } from "../../kernel-lib/src";
import { barePage } from "../support/bare-page";
import { contentOf, openBrowser } from "../support/browser";
import { writeNotebook } from "../support/jupyter";
import { openLab } from "../support/lab";
import { scratchFolder } from "../support/notebooks";

test("a table is sorted, paged and downloaded, and its text stays text", async () => {
  const browser = await openBrowser();
  onTestFinished(() => browser.close());
  const { page, mount, errors } = await barePage(browser);
  const rows = Array.from({ length: 40 }, (_, index) => ({
    node: `cn${40 - index}`,
    likelihood: 2.08e-18 * (index + 1),
    note: " <img  src=x>",
  }));
  const view = await mount(table(rows));
  const firstRow = () => view.locator("tbody tr").first().locator("td").allInnerTexts();
  expect(await firstRow()).toEqual(["cn40", "2.08e-18", " <img  src=x>"]);
  await view.getByText("40 rows, 3 columns").waitFor();

  await view.getByRole("button", { name: "node" }).click();
  expect((await firstRow())[0]).toBe("cn1");
  await view.getByRole("button", { name: "Next page" }).press("Enter");
  expect((await firstRow())[0]).toBe("cn16");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Enter");
  expect(await view.getByRole("status").innerText()).toBe("31–40 of 40");

  const download = page.waitForEvent("download");
  await view.getByRole("button", { name: "CSV" }).click();
  const lines = String(await contentOf(await download))
    .trim()
    .split("\n");
  expect([lines.length, lines[40]]).toEqual([41, "cn40,2.08e-18, <img  src=x>"]);
  expect(errors).toEqual([]);
});

test("in a notebook, a cell's value is a table whose kernel serves the rows that it does not store", async () => {
  const folder = scratchFolder();
  const loaded = "Object.keys(require.cache).some((file) => /vega|danfo|views.table/.test(file))";
  const file = writeNotebook(path.join(folder, "tables.ipynb"), [
    `const rows = Array.from({ length: 50_000 }, (_, at) => ({ node: "00" + at, p: 2.08e-18 * (at + 1) }));
     console.log(${loaded});
     rows`,
    `console.log(${loaded.replace("|views.table", "")});
     [{ get broken() { throw new Error("no"); } }]`,
    `import { show, toDataFrame } from "fleetlens";
     const frame = await toDataFrame(rows.slice(0, 9));
     await show(frame.column("node"));
     frame.head()`,
  ]);
  const lab = await openLab(folder);
  onTestFinished(() => lab.stop());
  await lab.openNotebook("tables.ipynb");
  const [first, second, third] = await lab.runAllCells();
  expect([first[0].text, second[0].text].map(String)).toEqual(["false\n", "false\n"]);
  expect(second[1].data).toEqual({ "text/plain": "[ { broken: [Getter] } ]" });
  expect(third.map(({ data }) => String(data["text/html"]).match(/<p>(.*)<.p>/)?.[1])).toEqual([
    "9 rows, 1 column",
    "5 rows, 2 columns",
  ]);

  await lab.scrollToCell(0);
  const view = lab.page.locator(".fl-table-view").first();
  const firstRow = () => view.locator("tbody tr").first().locator("td").allInnerTexts();
  const csv = async () => {
    const waiting = lab.page.waitForEvent("download");
    await view.getByRole("button", { name: "CSV" }).click();
    const download = await waiting;
    const lines = String(await contentOf(download)).split("\n");
    return [download.suggestedFilename(), lines.length - 2, lines[1].split(",")[0]];
  };
  await view.getByText("cover every row while the kernel runs").waitFor();
  await view.getByText("50,000 rows, 2 columns").waitFor();
  expect(await firstRow()).toEqual(["000", "2.08e-18"]);
  await view.getByRole("button", { name: "Last page" }).click();
  await view.getByRole("cell", { name: "0049999" }).waitFor();
  await view.getByRole("button", { name: "p", exact: true }).dblclick();
  await view.getByRole("cell", { name: "0049985" }).waitFor();
  expect(await firstRow()).toEqual(["0049999", "1.04e-13"]);
  expect(await csv()).toEqual(["table.csv", 50_000, "0049999"]);
  await lab.save();
  expect(readFileSync(file).length).toBeLessThan(40_000);

  await lab.shutDownKernels();
  await view.getByText(/Only the first 1,000 of 50,000 rows.*Run the cell again/).waitFor();
  expect((await firstRow())[0]).toBe("00999");
  expect(await csv()).toEqual(["first-1000-rows-of-table.csv", 1000, "00999"]);
  expect(lab.pageErrors).toEqual([]);
});
