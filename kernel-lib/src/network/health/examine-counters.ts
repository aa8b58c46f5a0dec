import { greatest, group, sum } from "d3-array";
import type { PortCounters } from "../counters/port-counters";
import { PortIndex } from "../counters/port-index";
import type { Topology } from "../topology/topology";
import { judgedCables, sightOf } from "./counters/coverage";
import { findingKey, findingsOf, type Weighed } from "./counters/findings";
import { Growth } from "./counters/growth";
import {
  counterNotes,
  hasComparison,
  leftoverNotes,
  oneEndNotes,
  sweepNotes,
  uncheckedNotes,
} from "./counters/notes";
import { COUNTER_KINDS, symptomsOf, type CounterKind, type Symptom } from "./counters/rules";
import { checkFabric, seriesOf, type Series } from "./counters/series";
import { together } from "./examination";
import type { Examination } from "./finding";
import { hostsBehind } from "./hierarchy";

const ONE_READING =
  "No port was read twice, so errors, flapping and congestion were not checked: a total does not " +
  "say when it grew. Give a second reading of the same ports, from a later time.";

/** Finds the cables that gain errors, flap or are congested, by what grew between the readings. */
export function examineCounters(
  topology: Topology,
  readings: readonly PortCounters[],
): Examination {
  const index = new PortIndex(topology);
  const notes = readings.flatMap((reading) => reading.notes);
  checkFabric(readings, index, notes);
  const growths = seriesOf(readings, notes).map((series) => growthOver(series, index, notes));
  if (!growths.some(hasComparison)) {
    return { findings: [], checked: {}, judged: {}, notes: [...new Set([ONE_READING, ...notes])] };
  }

  const symptoms = growths.map((growth) => symptomsOf(growth, index));
  const found = worstFirst(
    growths.flatMap((growth, at) => findingsOf(symptoms[at], growth, index)),
    index,
  );
  notes.push(...leftoverNotes(unreported(symptoms.flat(), found, index), index));

  const checked: Partial<Record<CounterKind, number>> = {};
  const judged: Partial<Record<CounterKind, Uint8Array>> = {};
  for (const kind of COUNTER_KINDS) {
    const sights = growths.map((growth) => sightOf(kind, growth, index));
    if (kind === "errors") notes.push(...oneEndNotes(sights, index));
    const cables = sights
      .map((sight) => judgedCables(sight, index))
      .reduce((a, b) => a.map((seen, link) => seen | b[link]));
    for (const { link } of found.filter((finding) => finding.kind === kind)) {
      cables[link] = cables[topology.links.reverse[link]] = 1;
    }
    if (!cables.includes(1)) continue;
    [checked[kind], judged[kind]] = [sum(cables) / 2, cables];
  }
  notes.push(...uncheckedNotes(checked, topology.links.length / 2));

  const findings = found.map((finding) => ({
    ...finding,
    hosts: hostsBehind(topology, finding.link),
  }));
  return together([{ findings, checked, judged, notes: [...new Set(notes)] }]);
}

function growthOver(series: Series, index: PortIndex, notes: string[]): Growth {
  const growth = new Growth(
    index,
    series.every(({ format }) => format === series[0].format),
    series.flatMap(({ sweep }) => sweep ?? []),
  );
  const scopes = index.scopesOf(series);
  for (const reading of series) growth.add(reading, scopes.get(reading));
  notes.push(
    ...sweepNotes(scopes, index),
    ...counterNotes(
      growth,
      index,
      series.every(({ time }) => time !== undefined),
    ),
  );
  return growth;
}

/** Of two tools' findings of one kind on one cable, the weightier stays. */
function worstFirst(all: readonly Weighed[], index: PortIndex): Weighed["finding"][] {
  const cables = group(all, ({ finding }) => findingKey(index, finding.kind, finding.link));
  return [...cables.values()]
    .flatMap((own) => greatest(own, ({ weight }) => weight) ?? [])
    .sort((a, b) => b.weight - a.weight)
    .map(({ finding }) => finding);
}

function unreported(
  symptoms: readonly Symptom[],
  found: readonly Weighed["finding"][],
  index: PortIndex,
): Symptom[] {
  const reported = new Set(found.map(({ kind, link }) => findingKey(index, kind, link)));
  return symptoms.filter(({ kind, port }) => !reported.has(findingKey(index, kind, port)));
}
