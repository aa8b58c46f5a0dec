import { readFileSync } from "node:fs";
import path from "node:path";
import { globSync } from "tinyglobby";
import { projectRoot } from "./shared";

export const pages = ["README.md", ...globSync("docs/**/*.md", { cwd: projectRoot }).sort()];

export const readPage = (page: string) => readFileSync(path.join(projectRoot, page), "utf8");

export interface Block {
  language: string;
  code: string;
  /** The file that it shows, if the text before it ends with that file's name and a colon. */
  file?: string;
  /** Whether it shows what the command before it prints. */
  isOutput: boolean;
}

const FENCED = /^ *```(\w*)\n(.*?)^ *```$/gms;

export function blocks(page: string): Block[] {
  const text = readPage(page);
  return [...text.matchAll(FENCED)].map(({ 1: language, 2: code, index }) => {
    const before = text.slice(0, index).trimEnd();
    const file = /`([\w./-]+\.\w+)`:$/.exec(before)?.[1];
    return { language, code, file, isOutput: before.endsWith("prints:") };
  });
}

/** The examples of a page in one language, without the files that it shows. */
export const snippets = (page: string, language: string) =>
  blocks(page)
    .filter((block) => block.language === language && !block.file)
    .map(({ code }) => code);

export const prose = (page: string) => readPage(page).replace(FENCED, "");
