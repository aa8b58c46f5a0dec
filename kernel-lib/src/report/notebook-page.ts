import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import path from "node:path";
import { writeInFolder } from "../io/files/write";
import { nbconvertFailure, type Nbconvert } from "../jupyter/nbconvert";
import type { Notebook, Output } from "../jupyter/notebook-file";
import { MIME_TYPE } from "../views/shared/view";
import { markup } from "./html";
import { embedPayload, standaloneAssets } from "./standalone";

/** nbconvert's own page, less the scripts that it takes from CDNs, with slots for ours. */
const TEMPLATE = `{%- extends "lab/index.html.j2" -%}
{% block html_head_js %}{% endblock %}
{% block jupyter_widgets %}{% endblock %}
{% block html_head_js_mathjax %}{% endblock %}
{% block html_head_js_mermaidjs %}{% endblock %}
{% block html_head_css %}{{ nb.metadata.fleetlens_slot }}{% endblock %}
{% block data_html scoped -%}
{% if output.metadata.fleetlens_slot -%}
<div class="jp-OutputArea-output fl-output">{{ output.data["text/html"] }}</div>
{%- else %}{{ super() }}{% endif %}
{%- endblock %}
`;

/** The still picture stays until a widget has been drawn. */
const STYLE = `
.fl-output > .fl-embed[aria-busy] { min-height: 0; }
.fl-still { max-width: 100%; }
.fl-embed[aria-busy="false"]:not(:has(> .fl-error)) + .fl-still { display: none; }
`;

/** One HTML file of an executed notebook, whose widgets work with no network. */
export async function toPage(
  nbconvert: Nbconvert,
  notebook: Notebook,
  file: string,
  hideCode: boolean,
): Promise<string> {
  // nbconvert parses its page and writes it anew, so our parts go in afterwards.
  const mark = randomUUID();
  const fillings: string[] = [];
  const slotFor = (html: string): string => `${mark}:${fillings.push(html) - 1};`;
  const toSlot = (output: Output): Output => {
    if (output.data?.[MIME_TYPE] === undefined) return output;
    const data = { "text/html": slotFor(viewHtml(output.data)) };
    return { ...output, data, metadata: { fleetlens_slot: true } };
  };
  const cells = notebook.cells.map((cell) => ({ ...cell, outputs: cell.outputs?.map(toSlot) }));
  const head = slotFor(fillings.length > 0 ? await headHtml() : "");
  const metadata = { title: path.parse(file).name, ...notebook.metadata, fleetlens_slot: head };

  const template = path.join(nbconvert.scratch, "page.html.j2");
  writeInFolder(template, TEMPLATE);
  const args = ["--to=html", "--output=page", `--template-file=${template}`, "--embed-images"];
  if (hideCode) args.push("--no-input");
  const slotted = { ...notebook, metadata, cells };
  const { ok, log } = await nbconvert.convert(slotted, args, path.dirname(file));
  if (!ok) throw nbconvertFailure(log, file);
  const page = readFileSync(path.join(nbconvert.scratch, "page.html"), "utf8");
  return page.replace(new RegExp(`${mark}:(\\d+);`, "g"), (_, index) => fillings[Number(index)]);
}

async function headHtml(): Promise<string> {
  const { script, style } = await standaloneAssets();
  return `<style>${style}${STYLE}</style><script>${script}</script>`;
}

function viewHtml(data: Record<string, unknown>): string {
  // A notebook stores long text as a list of lines.
  const textOf = (type: string): string => [data[type] ?? ""].flat().map(String).join("");
  // A table has no picture, but HTML that the kernel has escaped.
  if (!data["image/png"]) {
    return `${embedPayload(data[MIME_TYPE])}<div class="fl-still">${textOf("text/html")}</div>`;
  }
  const picture = `data:image/png;base64,${textOf("image/png").trim()}`;
  const still = markup`<img class="fl-still" src="${picture}" alt="${textOf("text/plain")}">`;
  return embedPayload(data[MIME_TYPE]) + still.text;
}
