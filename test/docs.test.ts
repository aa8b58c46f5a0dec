import { existsSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import * as api from "../kernel-lib/src";
import { pages, readPage } from "./support/docs";
import { projectRoot } from "./support/shared";

const anchorsOf = (page: string) =>
  [...readPage(page).matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test.each(pages)("the links of %s lead somewhere", (page) => {
  const broken = [...readPage(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].filter(
    ([, file, anchor]) => {
      const target = file ? path.join(path.dirname(page), file) : page;
      if (!existsSync(path.join(projectRoot, target))) return true;
      return anchor !== "" && !anchorsOf(target).includes(anchor);
    },
  );
  expect(broken.map(([link]) => link)).toEqual([]);
});

test("the README lists every page, and the API page every export", () => {
  expect(pages.slice(1).filter((page) => !readPage("README.md").includes(page))).toEqual([]);
  expect(Object.keys(api).filter((name) => !readPage("docs/api.md").includes(name))).toEqual([]);
});
