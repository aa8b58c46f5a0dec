// What format 4 asks of a notebook, and how Jupyter lays one out on disk.
import { randomUUID } from "node:crypto";
import * as v from "valibot";
import { FleetlensError, quote } from "../core/error";
import type { Cell, Notebook, Output } from "./notebook-file";

const FIRST_MINOR_WITH_IDS = 5;
const LATEST_MINOR = 5;

const fields = v.looseObject({});
const text = v.union([v.string(), v.array(v.string())]);
const whole = v.pipe(v.number(), v.integer(), v.minValue(0));
const count = v.nullable(whole);
const tags = v.pipe(
  v.array(v.pipe(v.string(), v.regex(/^[^,]+$/))),
  v.check((all) => new Set(all).size === all.length),
);
const metadata = { name: v.optional(v.pipe(v.string(), v.nonEmpty())), tags: v.optional(tags) };
const id = v.optional(v.pipe(v.string(), v.regex(/^[\w-]{1,64}$/)));
const bundle = { data: fields, metadata: fields };
const output = v.variant("output_type", [
  v.object({ output_type: v.literal("stream"), name: v.string(), text }),
  v.object({ output_type: v.literal("display_data"), ...bundle }),
  v.object({ output_type: v.literal("execute_result"), ...bundle, execution_count: count }),
  v.object({
    output_type: v.literal("error"),
    ename: v.string(),
    evalue: v.string(),
    traceback: v.array(v.string()),
  }),
]);
const cell = v.variant("cell_type", [
  v.object({
    cell_type: v.picklist(["markdown", "raw"]),
    metadata: v.object(metadata),
    attachments: v.optional(v.record(v.string(), fields)),
  }),
  v.object({
    cell_type: v.literal("code"),
    metadata: v.object({
      ...metadata,
      collapsed: v.optional(v.boolean()),
      scrolled: v.optional(v.union([v.boolean(), v.literal("auto")])),
    }),
    execution_count: count,
    outputs: v.array(output),
  }),
]);
const head = v.object({
  nbformat_minor: whole,
  metadata: v.object({
    kernelspec: v.optional(v.object({ name: v.string(), display_name: v.string() })),
    title: v.optional(v.string()),
    authors: v.optional(v.array(v.unknown())),
  }),
});

/** Refuses a notebook whose result Jupyter would not accept. Unknown fields are let through. */
export function checkFormat(notebook: Notebook, file: string): void {
  const check = (schema: v.GenericSchema, value: unknown, owner: string): void => {
    const issue = v.safeParse(schema, value).issues?.[0];
    if (!issue) return;
    const fault = issue.input === undefined ? "is missing" : "is not valid";
    throw new FleetlensError(
      `This notebook is damaged: ${owner} ${quote(v.getDotPath(issue) ?? "")} ${fault}. ` +
        "Open and save it in JupyterLab.",
      { file },
    );
  };
  check(head, notebook, "its");
  // A later version may have kinds of cells and outputs that are unknown here.
  if (notebook.nbformat_minor > LATEST_MINOR) return;
  for (const [index, one] of notebook.cells.entries()) {
    check(cell, one, `in cell ${index + 1},`);
    if (hasIds(notebook)) check(v.object({ id }), one, `in cell ${index + 1},`);
  }
}

const hasIds = (notebook: Notebook): boolean => notebook.nbformat_minor >= FIRST_MINOR_WITH_IDS;

export function canBeSaved({ data = {} }: Output): boolean {
  return Object.entries(data).every(
    ([type, value]) => /^application\/(.*\+)?json$/.test(type) || v.is(text, value),
  );
}

/** With an id of its own for each cell, outputs in lines, sorted keys and no marks of trust. */
export function asSaved(notebook: Notebook): Notebook {
  const taken = new Set<string>();
  const savedCell = (one: Cell): Cell => {
    const saved = { ...one, metadata: without(one.metadata, ["trusted"]) };
    if (one.outputs) saved.outputs = one.outputs.map(inLines);
    if (!hasIds(notebook)) return saved;
    saved.id = one.id === undefined || taken.has(one.id) ? randomUUID() : one.id;
    taken.add(saved.id);
    return saved;
  };
  return sorted({
    ...notebook,
    metadata: without(notebook.metadata, ["signature", "orig_nbformat", "orig_nbformat_minor"]),
    cells: notebook.cells.map(savedCell),
  }) as Notebook;
}

function without(all: object, names: readonly string[]): Record<string, unknown> {
  return Object.fromEntries(Object.entries(all).filter(([name]) => !names.includes(name)));
}

function inLines(one: Output): Output {
  if (one.text !== undefined) return { ...one, text: linesOf(one.text) };
  if (one.data === undefined) return one;
  const entries = Object.entries(one.data).map(([type, value]): [string, unknown] => {
    const isText = /^(text\/|application\/javascript$|image\/svg\+xml$)/.test(type);
    return [type, isText ? linesOf(value) : value];
  });
  return { ...one, data: Object.fromEntries(entries) };
}

function linesOf(value: unknown): unknown {
  if (typeof value !== "string") return value;
  return value === "" ? [] : value.split(/(?<=\n|\r(?!\n))/);
}

function sorted(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(sorted);
  const entries = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(entries.map(([name, inner]) => [name, sorted(inner)]));
}
