import { least } from "d3-array";
import { countOf, formatNumber } from "../core/format";
import type { Route } from "../network/routes/route";
import { describeCable, describeEnd } from "../network/topology/cable-ends";
import { describeRate, type LinkRate } from "../network/topology/rate";
import { formatTable, printable } from "./text";

const OUTCOMES = { loop: "a loop", "no-route": "no route", unknown: "known only in part" };

const gigabits = ({ bytesPerSecond }: LinkRate): string =>
  `${formatNumber((bytesPerSecond * 8) / 1e9, 3)} Gb/s`;

export function describeRoute(route: Route, tables: string | undefined): string {
  const { from, to, cables, finding, notes } = route;
  const outcome = finding ? OUTCOMES[finding.kind] : countOf(cables.length, "cable");
  const basis = route.modelled ? "modelled" : `by the tables of ${tables}`;
  const rows = cables.map(({ ends, rate }) => [
    describeEnd(ends[0]),
    "→",
    describeEnd(ends[1]),
    ...(rate ? [describeRate(rate), gigabits(rate)] : ["", ""]),
  ]);
  const remarks = [...(finding ? [finding.evidence, finding.remedy] : bottleneck(route)), ...notes];
  const paragraphs = [
    [printable(`${from} to ${to}: ${outcome}, ${basis}`)],
    rows.length > 0 ? formatTable(rows).map((line) => `  ${line}`) : [],
    remarks.map(printable),
  ];
  return `${paragraphs.flatMap((lines) => lines.join("\n") || []).join("\n\n")}\n`;
}

function bottleneck({ cables }: Route): string[] {
  const rated = cables.flatMap(({ ends, rate }) => (rate ? { ends, rate } : []));
  const slowest = least(rated, ({ rate }) => rate.bytesPerSecond);
  if (!slowest || rated.every(({ rate }) => rate.bytesPerSecond === slowest.rate.bytesPerSecond)) {
    return [];
  }
  return [
    `The slowest cable, ${describeCable(slowest.ends)}, holds it to ${gigabits(slowest.rate)}.`,
  ];
}
