import { quote } from "../../core/error";
import { formatDay } from "../../core/format";
import { barsAllClear } from "../../core/table/bad-rows";
import { FEWEST_NODES } from "../account/peer-groups";
import { describeNodesOf } from "../account/wording";
import type { Change, Series } from "../history/history";
import { covers, SILENCE } from "./accept";

import { isSuspect } from "./judge";
import type { Replay } from "./replay";
import type { Track } from "./track";

/** What "no fault" does not cover in a cluster, or on those of its nodes that are wanted. */
export function notesOf(replay: Replay, isWanted: (one: Series) => boolean = () => true): string[] {
  const { history, cluster, series, panels, watched, silence, ledger, changes } = replay;
  const notes = history.warnings.filter(barsAllClear);
  const note = (some: readonly Series[], sentence: (nodes: string) => string): void => {
    const wanted = some.filter(isWanted);
    if (wanted.length > 0) notes.push(sentence(describeNodesOf(wanted)));
  };
  const states = new Map(series.map((one, index) => [one, silence.stateOf(index)]));
  const isUnexplained = (one: Series): boolean =>
    !ledger.hasOwnFault(one.node) && states.get(one) !== "retired";

  for (const one of watched) {
    const { name } = one.metric;
    const tracks = panels.filter((panel) => panel.watched === one).flatMap((panel) => panel.tracks);
    const those = (isSo: (track: Track) => boolean): Series[] =>
      tracks
        .filter((track) => isSo(track) && !track.failures.episode)
        .map((track) => track.series)
        .filter(isUnexplained);
    const valued = new Set(
      tracks.filter(({ failures }) => failures.good > 0).map((track) => track.series.node),
    );
    note(
      those(
        ({ series: { node }, failures }) =>
          !valued.has(node) && !failures.hasJustFailed && !failures.isExcused,
      ),
      (nodes) => `${name} has no value on ${nodes}.`,
    );
    note(
      those(({ failures }) => failures.isExcused),
      (nodes) => `${name} has given no value on ${nodes} since the changelog accepted that.`,
    );
    note(
      those(({ failures }) => failures.hasJustFailed),
      (nodes) =>
        `The latest run of ${name} failed on ${nodes}. It becomes a fault if it keeps failing.`,
    );
    note(
      those(isSuspect),
      (nodes) =>
        `The latest run of ${name} is far off on ${nodes}. The next runs will tell whether it is a fault.`,
    );
    note(
      those(({ isBehind }) => isBehind),
      (nodes) => `${name} improved on most of the cluster, but not on ${nodes}.`,
    );
    note(
      those(({ isJudged, failures }) => !isJudged && failures.good > 0),
      (nodes) => `${name} has too few runs, and too few peers, to be judged on ${nodes}.`,
    );
  }
  note(
    series.filter((one) => states.get(one) === "overdue" && isUnexplained(one)),
    (nodes) =>
      `Measurements of ${nodes} are overdue, though not yet for long enough to be a fault.`,
  );
  if (new Set(series.map(({ node }) => node)).size < FEWEST_NODES)
    notes.push(
      `With fewer than ${FEWEST_NODES} nodes, one that has always been slow cannot be found.`,
    );
  const namesFaulty = ({ nodes }: Change): boolean =>
    nodes !== "all" && nodes.some((node) => ledger.hasOwnFault(node));
  const known = [SILENCE, ...history.metrics.map(({ name }) => name)];
  for (const change of replay.applied)
    if (
      !known.some((name) => covers(change, name)) &&
      (change.nodes === "all" || namesFaulty(change))
    )
      notes.push(
        `The changelog entry of ${formatDay(change.time)} accepts nothing, since its type, ${quote(change.type)}, lists no metric that was read. The type "accepted" alone covers them all.`,
      );
  const waiting = changes.find(namesFaulty);
  if (waiting)
    notes.push(
      `The changelog entry of ${formatDay(waiting.time)} is later than the last measurement, so it does not count yet.`,
    );
  return history.clusters.length > 1 || cluster !== "default"
    ? notes.map((text) => `${cluster}: ${text}`)
    : notes;
}
