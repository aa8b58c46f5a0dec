import { PathExt } from "@jupyterlab/coreutils";

export interface NotebookContent {
  readonly cells: readonly { cell_type: string; source: string | string[] }[];
}

export interface Template {
  /** From notebooks/. */
  readonly path: string;
  readonly title: string;
  readonly content: NotebookContent;
  /** The paths of the notebooks that it links to. */
  readonly links: readonly string[];
}

declare global {
  interface ImportMeta {
    webpackContext(
      folder: string,
      options: { recursive: boolean; regExp: RegExp },
    ): { (key: string): string; keys(): string[] };
  }
}

// The bundler takes in the notebooks, so that they go wherever the extension is installed.
const files = import.meta.webpackContext("../../../notebooks", {
  recursive: true,
  regExp: /^\.(\/[^./][^/]*)+\.ipynb$/,
});

export const templates: readonly Template[] = files.keys().map((key) => {
  const path = PathExt.normalize(key);
  const content = JSON.parse(files(key)) as NotebookContent;
  const prose = content.cells
    .filter((cell) => cell.cell_type === "markdown")
    .map((cell) => [cell.source].flat().join(""))
    .join("\n");
  const links = [...prose.matchAll(/\]\(([^():]+\.ipynb)[#)]/g)].map(([, link]) =>
    PathExt.join(PathExt.dirname(path), link),
  );
  return { path, title: /^# (.+)/m.exec(prose)?.[1] ?? path, content, links };
});
