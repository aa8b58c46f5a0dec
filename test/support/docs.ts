import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { projectRoot } from "./shared";

export const pages = [
  "README.md",
  ...readdirSync(path.join(projectRoot, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

export const readPage = (page: string) => readFileSync(path.join(projectRoot, page), "utf8");

export const snippets = (page: string, language: string) =>
  [...readPage(page).matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"))].map(
    ([, code]) => code,
  );
