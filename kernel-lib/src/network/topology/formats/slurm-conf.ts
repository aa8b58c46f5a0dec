import { FleetlensError, quote } from "../../../core/error";
import { unknownName } from "../../../core/names";
import type { Topology } from "../topology";
import { slurmTopology, type Unit } from "./slurm";
import { linesOf, titleOf, type Line, type TextFile } from "./text-file";

/** The keys of each type of line. `scontrol show topology` adds Level and the indices. */
const KEYS = {
  switch: ["SwitchName", "Nodes", "Switches", "LinkSpeed", "Level"],
  block: ["BlockName", "Nodes", "BlockIndex", "BlockSize"],
  ring: ["RingName", "Nodes", "RingIndex", "RingSize"],
} as const;
const TYPES = ["switch", "block", "ring"] as const;

/** The `Key=value` pairs of a line, by their keys in lower case. */
type Settings = Map<string, { key: string; value: string }>;

export function isSlurmConf(line: string): boolean {
  return /^(?:SwitchName|BlockName|BlockSizes|AggregatedBlock|RingName|(?:\w+=\S+\s+)?(?:Nodes|Switches))\s*=/i.test(
    line,
  );
}

export function readSlurmConf(file: TextFile): Topology {
  const units: Unit[] = [];
  const blockSizes = new Set<number>();
  for (const line of statementsOf(file)) {
    const settings = settingsOf(line);
    for (const size of blockSizesOf(settings, line)) blockSizes.add(size);
    const isOfSizes =
      settings.has("aggregatedblock") || (settings.has("blocksizes") && settings.size === 1);
    if (!isOfSizes) units.push(unitOf(settings, line));
  }
  return slurmTopology(titleOf(file), units, [...blockSizes]);
}

/** `scontrol show topology` has no BlockSizes, but gives each block and each aggregate its size. */
function blockSizesOf(settings: Settings, { place }: Line): number[] {
  const sizes = settings.get("blocksizes")?.value;
  if (sizes !== undefined && !/^\d+(?:,\d+)*$/.test(sizes)) {
    throw new FleetlensError(`BlockSizes takes numbers such as 4,16, not ${quote(sizes)}.`, place);
  }
  return (sizes ?? settings.get("blocksize")?.value ?? "")
    .split(",")
    .map(Number)
    .filter((size) => size > 0);
}

/** Lines without their comments, and joined where one ends in a backslash. */
function* statementsOf(file: TextFile): Generator<Line> {
  let start: Line | undefined;
  for (const line of linesOf(file)) {
    const own = line.text.split("#", 1)[0].trimEnd();
    const text = (start?.text ?? "") + own.replace(/\\$/, "");
    start = { text, place: (start ?? line).place };
    if (own.endsWith("\\")) continue;
    yield start;
    start = undefined;
  }
  if (start) yield start;
}

function unitOf(settings: Settings, { place }: Line): Unit {
  const valueOf = (key: string): string | undefined => settings.get(key.toLowerCase())?.value;
  const type = TYPES.find((candidate) => valueOf(KEYS[candidate][0]));
  const name = type && valueOf(KEYS[type][0]);
  if (!type || !name) {
    throw new FleetlensError("This line needs a SwitchName=, BlockName= or RingName=.", place);
  }
  for (const [lower, { key }] of settings) {
    const isKnown = KEYS[type].some((known) => known.toLowerCase() === lower);
    if (!isKnown) throw unknownName("key", key, KEYS[type], place);
  }
  const [nodes, switches] = [valueOf("Nodes"), valueOf("Switches")];
  if (type === "switch" && nodes === undefined && switches === undefined) {
    throw new FleetlensError(`The switch ${quote(name)} needs Nodes= or Switches=.`, place);
  }
  // scontrol lists under an upper switch every host below it, cabled to it or not.
  const isUpper = Boolean(switches) && settings.has("level");
  return { type, name, nodes: isUpper ? undefined : nodes, switches, place };
}

function settingsOf({ text, place }: Line): Settings {
  if (/^include\s/i.test(text)) {
    const cause = "Include is not followed. Give the output of `scontrol show topology` instead.";
    throw new FleetlensError(cause, place);
  }
  const settings: Settings = new Map();
  for (const match of text.matchAll(/(\w+)\s*=(?:\s*(?!\w+\s*=)(?:"([^"]*)"|(\S+)))?|\S+/g)) {
    const key = match.at(1);
    if (key === undefined) {
      const cause = `${quote(match[0])} is not Key=value. A list takes commas and no spaces.`;
      throw new FleetlensError(cause, place);
    }
    if (settings.has(key.toLowerCase())) {
      throw new FleetlensError(`${quote(key)} is given twice. Remove one.`, place);
    }
    settings.set(key.toLowerCase(), { key, value: match.at(2) ?? match.at(3) ?? "" });
  }
  return settings;
}
