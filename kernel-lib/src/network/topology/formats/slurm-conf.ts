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

export function isSlurmConf(line: string): boolean {
  return /^(?:SwitchName|BlockName|BlockSizes|RingName|(?:\w+=\S+\s+)?(?:Nodes|Switches))\s*=/i.test(
    line,
  );
}

export function readSlurmConf(file: TextFile): Topology {
  return slurmTopology(titleOf(file), [...statementsOf(file)].flatMap(unitsOf));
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

function unitsOf(line: Line): Unit[] {
  const { place } = line;
  const settings = settingsOf(line);
  const valueOf = (key: string): string | undefined => settings.get(key.toLowerCase())?.value;
  const sizes = valueOf("BlockSizes");
  if (sizes !== undefined && settings.size === 1) {
    if (sizes.split(",").every((size) => /^\d+$/.test(size))) return [];
    throw new FleetlensError(`BlockSizes takes numbers such as 4,16, not ${quote(sizes)}.`, place);
  }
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
  return [{ type, name, nodes: isUpper ? undefined : nodes, switches, place }];
}

/** The `Key=value` pairs of a line, by their keys in lower case. */
function settingsOf({ text, place }: Line): Map<string, { key: string; value: string }> {
  if (/^include\s/i.test(text)) {
    const cause = "Include is not followed. Give the output of `scontrol show topology` instead.";
    throw new FleetlensError(cause, place);
  }
  const settings = new Map<string, { key: string; value: string }>();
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
