import { sort } from "d3-array";
import { countOf } from "../../core/format";
import { pack, takeWithin } from "../shared/pack";
import type { View } from "../shared/view";
import type { TablePayload } from "../table/kind";
import { table } from "../table/table";
import type { RankingPayload } from "./kind";
import type { Panel } from "./stored";

const MOST_CHARACTERS = 8e6;
const MOST_SENTENCES = 8;

interface Content extends Omit<RankingPayload, "kind" | "panels" | "table"> {
  readonly panels: readonly Panel[];
  readonly rows: readonly Record<string, unknown>[];
}

/** Stores as much as a notebook can hold, the gravest first, and says what it leaves out. */
export function rankingView({ panels, rows, findings, notes, ...rest }: Content): View {
  const lacks = (tone: string) => (panel: Panel) =>
    !panel.sections.some(({ points }) => points.some((point) => point.tone === tone));
  const stored = takeWithin(sort(panels, lacks("fault"), lacks("notice")), MOST_CHARACTERS);
  const unstored = panels.length - stored.length;
  const payload: RankingPayload = {
    kind: "ranking",
    ...rest,
    findings: firstOf(findings, "more finding"),
    notes: [
      ...firstOf(notes, "more note"),
      ...(unstored > 0
        ? [`Too large to store: ${countOf(unstored, "more figure")}. Choose a metric or a cluster.`]
        : []),
    ],
    panels: pack(stored),
    table: table(withoutIdleColumns(rows), { synthetic: rest.synthetic, storedRows: 10_000 })
      .payload as TablePayload,
  };
  return { payload };
}

function firstOf(sentences: readonly string[], noun: string): string[] {
  const more = sentences.length - MOST_SENTENCES;
  return more > 1
    ? [...sentences.slice(0, MOST_SENTENCES), `And ${countOf(more, noun)}.`]
    : [...sentences];
}

/** Without the columns that say nothing: those that are empty, and a cluster that all share. */
function withoutIdleColumns(rows: readonly Record<string, unknown>[]): object[] {
  const names = Object.keys(rows.at(0) ?? {}).filter((name) =>
    rows.some((row) =>
      name === "cluster" ? row[name] !== rows[0][name] : (row[name] ?? "") !== "",
    ),
  );
  return rows.map((row) => Object.fromEntries(names.map((name) => [name, row[name]])));
}
