// The lines below a header of ReFrame 4.

import { quote } from "../../../error";
import { fitCells, type Slot } from "./fit-cells";
import type { Header, Variable } from "./header";
import { runOf, stated, usesAmong, type Figure, type Run } from "./run";

/** Gives a line's run, or what is wrong with it. A line that was pieced together is `doubtful`. */
export type HeadedParser = (cells: readonly string[], doubtful?: boolean) => Run | string;

const NUMBER = /^(?:|[-+]?(?:[\d.]+(?:e[-+]?\d+)?|nan|inf))$/i;
const WORD = /^[\w.:+-]*$/;
const LOOKS: readonly (readonly [names: RegExp, cell: RegExp])[] = [
  [/^(?:job_completion_time|asctime)$/, /^\d.{7}|^\w{3} .*\d\d:|^$/],
  [/^job_(?:completion_time_u\w+|submit_time)$/, /^(?:\d{9}[\d.,]*|)$/],
  [/^(?:job_exitcode|num_(?:tasks|cpus|gpus)\w*)$/, NUMBER],
  [/^(?:exclusive_access|use_multithreading)$/, /^(?:true|false|)$/i],
  [/^result$/, /^(?:x?pass|x?fail|fail_deps|abort|skip|)$/],
  [/^jobid$/, /^(?:-?\d[^\s]*|)$/],
  [/^(?:system|partition|environ|hashcode|short_name|unique_name|osuser|fail_phase)$/, WORD],
  [/^(?:reframe )?version$/, /^(?:reframe )?\d/],
];

/** The failure of a run with no figures, in a format that has no `result`. */
export const NO_VALUES = "ReFrame logged no values";

const unlabelled = (cell: string): string => stated(cell.replace(/^\w+=/, ""));
const anything = (): boolean => true;

export function headedParser(header: Header): HeadedParser {
  const { names, variables, block, separator } = header;
  const slots = names.map((_, column) => slotOf(header, column));
  const used = usesAmong(names);
  // The block as one slot, for a run with other variables than its header has, or with none.
  const loosely = <Item>(items: readonly Item[], one: Item): Item[] =>
    block ? items.toSpliced(block.start, block.end - block.start, one) : [];
  const looseNames = loosely(names, "");
  const noFigures = loosely(slots, { accepts: (cell) => cell === "" });
  const firstSlot = variables.length > 0 ? slots[variables[0].start] : undefined;
  const anyFigures = loosely(slots, {
    accepts: firstSlot?.accepts ?? anything,
    continues: anything,
  });
  const columns = new Map(names.map((name, column) => [name, column]));
  const looseColumns = new Map(looseNames.map((name, column) => [name, column]));
  const wrongWidth = `The line does not have the ${names.length} cells of its header.`;

  const read = (cells: readonly string[], at: typeof columns, figures: Figure[]): Run =>
    runOf((name) => unlabelled(cells[at.get(name) ?? -1] ?? ""), figures);
  const readWhole = (cells: readonly string[]): Run =>
    read(
      cells,
      columns,
      variables.map((variable) => figureOf(variable, cells)),
    );
  const inDoubt = (fitted: readonly unknown[], among: readonly string[]): string | undefined => {
    const name = among.find((one, column) => !fitted[column] && used.has(one));
    return name && `A cell holds ${quote(separator)}, which leaves ${quote(name)} in doubt.`;
  };
  const joined = (fitted: readonly (string[] | undefined)[]): string[] =>
    fitted.map((cells) => cells?.join(separator).trim() ?? "");

  // Below a header with variables, a short line that does not say that it failed may be damaged.
  const mayLackLastSeparator = (cells: readonly string[]): boolean =>
    block?.end === names.length && (variables.length === 0 || cells.at(-1)?.trim() === "fail");

  const readLoosely = (cells: readonly string[]): Run | string => {
    const fitted =
      fitCells(cells, noFigures) ??
      (mayLackLastSeparator(cells) ? fitCells([...cells, ""], noFigures) : undefined) ??
      fitCells(cells, anyFigures);
    const own = block && fitted?.[block.start];
    if (!own) return wrongWidth;
    const figures = own.join("") === "" ? [] : namedFigures(own, variables);
    const run = read(joined(fitted), looseColumns, figures ?? []);
    if (figures?.length === 0 && !used.has("result"))
      return inDoubt(fitted, looseNames) ?? { ...run, failure: NO_VALUES };
    if (figures ?? run.failure) return inDoubt(fitted, looseNames) ?? run;
    return variables.length === 0
      ? "The line has values, but the header, which a failed run wrote, has no names for them."
      : `${wrongWidth} Its run may have other performance variables, which the log does not name.`;
  };

  const hasMoreFigures = (cells: readonly string[]): boolean => {
    const { start, end } = variables[0];
    const more = (cells.length - names.length) / (end - start);
    if (!block || more < 1 || !Number.isInteger(more)) return false;
    const added = Array.from({ length: more }, () => slots.slice(start, end)).flat();
    return suits(cells, [...slots.slice(0, start), ...added, ...slots.slice(start)]);
  };

  return (all, doubtful = false) => {
    const width = Math.max(names.length, all.findLastIndex((cell) => cell.trim() !== "") + 1);
    const cells = all.slice(0, width);
    if (variables.length === 0) return readLoosely(cells);
    if (cells.length === names.length && !doubtful) {
      // A crashed run with enough separators in its text has the right number of cells by chance.
      const isCrashed = !suits(cells, slots) && fitCells(cells, noFigures) !== undefined;
      return isCrashed ? readLoosely(cells) : readWhole(cells.map((cell) => cell.trim()));
    }
    const fitted = hasMoreFigures(cells) ? undefined : fitCells(cells, slots);
    if (!fitted) return readLoosely(cells);
    if (variables.some(({ valueAt }) => !fitted[valueAt])) return wrongWidth;
    return inDoubt(fitted, names) ?? readWhole(joined(fitted));
  };
}

const suits = (cells: readonly string[], slots: readonly Slot[]): boolean =>
  slots.every(({ accepts }, column) => accepts(cells[column]));

function slotOf({ names, variables, block, separator }: Header, column: number): Slot {
  const name = names[column];
  const looking = (look: RegExp): Slot => ({
    accepts: (cell) => look.test(unlabelled(cell.trim())),
  });
  const variable = variables.find(({ start, end }) => start <= column && column < end);
  if (column === variable?.valueAt) {
    return { accepts: (cell) => NUMBER.test(splitValue(cell.trim(), variable).value) };
  }
  if (variable && /^[^ =(]+_(?:ref|thres)$/.test(name)) return looking(NUMBER);
  if (variable && (block ?? name.includes(`${variable.name}_`))) return { accepts: anything };
  const look = LOOKS.find(([which]) => which.test(name))?.[1];
  if (look) return looking(look);
  if (/^(?:name|display_name|info)$/.test(name)) {
    // Only a parameter's value can hold a separator.
    return { ...looking(/^[\w.-]+(?: |$)/), continues: (first) => first.includes(" %") };
  }
  if (/^(?:env_vars|extra_resources)$/.test(name)) {
    return { ...looking(/^(?:\{|$)/), continues: (first) => !/^\{\}$|^$/.test(first) };
  }
  if (name === "job_nodelist") {
    const isNode = (cell: string): boolean => /^[\s\w.[\]"'=-]*$/.test(cell);
    return {
      accepts: isNode,
      continues: (first, cell) => separator === "," && stated(first) !== "" && isNode(cell),
    };
  }
  if (name === "modules" && separator !== ",") return { accepts: anything };
  // Next to the block, it would swallow the figures of a run that has more than its header.
  const isBesideBlock = column + 1 === block?.start || column === block?.end;
  const isText = /^(?:descr|modules|tags|fail_reason|spack_spec)$/.test(name);
  return { accepts: anything, ...((isText || !isBesideBlock) && { continues: anything }) };
}

function figureOf(variable: Variable, cells: readonly string[]): Figure {
  const { valueAt, nameAt, unitAt } = variable;
  const own = splitValue(cells[valueAt], variable);
  const partOf = (column: number, shared: string): string =>
    column === valueAt
      ? shared
      : stated(cells[column].replace(/^(?:perf_)?(?:var|name|units?)=/, ""));
  return {
    name: nameAt === undefined ? variable.name : partOf(nameAt, own.name),
    value: own.value,
    unit: unitAt === undefined ? "" : partOf(unitAt, own.unit),
  };
}

/** A cell such as `1.5`, `value=1.5`, `1.5 MB/s` or `copy=1.5 MB/s`. */
function splitValue(cell: string, { valueAt, unitAt }: Variable): Figure {
  const equals = cell.lastIndexOf("=");
  const rest = cell.slice(equals + 1);
  const [value, ...unit] = unitAt === valueAt ? rest.split(" ") : [rest];
  const name = cell.slice(0, Math.max(equals, 0));
  return { name: stated(name), value: stated(value), unit: stated(unit.join(" ")) };
}

/** The figures in a block of any length, if each says its own name. */
function namedFigures(cells: string[], variables: readonly Variable[]): Figure[] | undefined {
  const first = variables.at(0);
  if (first?.nameAt === undefined) return undefined;
  const width = first.end - first.start;
  if (cells.length % width !== 0) return undefined;
  const before = new Array<string>(first.start).fill("");
  return Array.from({ length: cells.length / width }, (_, index) => {
    const own = cells.slice(index * width, (index + 1) * width).map((cell) => cell.trim());
    return figureOf(first, [...before, ...own]);
  });
}
