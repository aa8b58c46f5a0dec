import { expect, onTestFinished, test } from "vitest";
import { table } from "../../kernel-lib/src";
import { barePage } from "../support/bare-page";
import { contentOf, openBrowser } from "../support/browser";

test("a table is sorted, paged and downloaded, and its text stays text", async () => {
  const browser = await openBrowser();
  onTestFinished(() => browser.close());
  const { page, mount, errors } = await barePage(browser);
  const rows = Array.from({ length: 40 }, (_, index) => ({
    node: `cn${40 - index}`,
    likelihood: 2.08e-18 * (index + 1),
    note: "<img src=x>",
  }));
  const view = await mount(table(rows));
  const firstRow = () => view.locator("tbody tr").first().locator("td").allInnerTexts();
  expect(await firstRow()).toEqual(["cn40", "2.08e-18", "<img src=x>"]);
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
  expect([lines.length, lines[40]]).toEqual([41, "cn40,2.08e-18,<img src=x>"]);
  expect(errors).toEqual([]);
});
