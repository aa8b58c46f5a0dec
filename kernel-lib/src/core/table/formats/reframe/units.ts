// Each test chooses its own units, but a metric has one.

import { greatest, group } from "d3-array";
import { quote } from "../../../error";
import { compareNaturally } from "../../../names";
import { SECONDS_IN } from "../../../time/duration";
import type { Figure, Run } from "./run";

interface Scale {
  readonly kind: string;
  readonly factor: number;
}

/** Gives the figures of one name one unit or, where they measure different things, a name each. */
export function settleUnits(runs: readonly Run[]): {
  amend: (run: Run) => Run;
  warnings: string[];
} {
  const counts = new Map<string, Map<string, number>>();
  for (const { figures } of runs) {
    for (const { name, unit } of figures) {
      if (unit === "") continue;
      const byUnit = counts.get(name) ?? new Map<string, number>();
      counts.set(name, byUnit.set(unit, (byUnit.get(unit) ?? 0) + 1));
    }
  }
  const warnings: string[] = [];
  const changes = new Map<string, (figure: Figure) => Figure>();
  for (const [name, byUnit] of counts) {
    if (byUnit.size === 1) continue;
    const kinds = group([...byUnit.keys()].sort(compareNaturally), (unit) => scaleOf(unit).kind);
    const newNames: string[] = [];
    for (const units of kinds.values()) {
      const unit = greatest(units, (one) => byUnit.get(one)) ?? "";
      const newName = kinds.size > 1 ? `${name}_${unit.replace(/[\s,()[\]]+/g, "_")}` : name;
      newNames.push(quote(newName));
      for (const other of units) {
        const factor = scaleOf(other).factor / scaleOf(unit).factor;
        changes.set(`${name}\n${other}`, ({ value }) => ({
          name: newName,
          value: scaled(value, factor),
          unit,
        }));
        if (factor !== 1)
          warnings.push(
            `Values of ${quote(name)} in ${quote(other)} were converted to ${quote(unit)}.`,
          );
      }
    }
    if (kinds.size > 1)
      warnings.push(
        `${quote(name)} has units that do not convert, so it is read as ${newNames.join(" and ")}.`,
      );
  }
  const change = (figure: Figure): Figure =>
    changes.get(`${figure.name}\n${figure.unit}`)?.(figure) ?? figure;
  return {
    amend: (run) => (changes.size > 0 ? { ...run, figures: run.figures.map(change) } : run),
    warnings,
  };
}

/** What is no number stays, to be refused as it was written. */
function scaled(value: string, factor: number): string {
  const number = Number(value || NaN) * factor;
  return factor === 1 || !Number.isFinite(number) ? value : String(Number(number.toPrecision(15)));
}

const AMOUNT = /^([kmgtp]?)(i?)(b|bytes?|bits?|flops?)(\/s(?:ec(?:ond)?)?|ps)?$/i;

function scaleOf(unit: string): Scale {
  const seconds = SECONDS_IN.get(unit);
  if (seconds !== undefined) return { kind: "time", factor: seconds };
  const match = AMOUNT.exec(unit.replaceAll(" ", ""));
  if (!match) return { kind: `in ${unit}`, factor: 1 };
  const [, prefix, binary, thing] = match;
  const factor = (binary ? 1024 : 1000) ** " kmgtp".indexOf(prefix.toLowerCase() || " ");
  const isRate = match.at(4) !== undefined || /^flops$/i.test(thing);
  if (/^f/i.test(thing)) return { kind: `flop ${isRate}`, factor };
  // Authors write `Mb/s` and `mb/s` for bytes as well as for bits.
  if (thing === "b") return { kind: `b ${isRate}`, factor };
  return { kind: `byte ${isRate}`, factor: /^bit/i.test(thing) ? factor / 8 : factor };
}
