// What each column below a header of ReFrame 4 can hold.

import type { Slot } from "./fit-cells";
import type { Header } from "./header";
import { splitValue, unlabelled } from "./headed-cells";
import { stated } from "./run";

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

export const anything = (): boolean => true;

export function slotOf({ names, variables, block, separator }: Header, column: number): Slot {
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
