import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import path from "node:path";
import { FleetlensError, quote } from "../core/error";
import { badOption } from "../core/options";
import { formatState } from "../core/telling/state-format";
import type { History } from "../fleet/history/history";
import { ALERT_STATE } from "../fleet/told/state-format";
import { resolvePath, type ByteSource } from "../io/files/files";
import { alertStates } from "../io/fleet/alert-state";
import type { HistorySource } from "../io/fleet/read-history";
import { readWhole } from "../io/network/read-topology";
import { isPrometheusRange, isSql } from "../io/tables/queries";
import { isLocation, type Watcher } from "../io/tables/read-tables";
import { topologyFromBytes } from "../network/topology/parse";
import type { Topology } from "../network/topology/topology";
import { readShowingProgress } from "../notebook/read-history";
import { packTopology } from "../views/network/topology-codec";
import type { Plan } from "./options";

/** Something that a report was made from. Its name has no folder, host or secret. */
export interface Input {
  readonly role: string;
  readonly name: string;
  readonly sha256: string;
}

export interface Inputs {
  readonly history: History;
  readonly topology?: Topology;
  readonly record: readonly Input[];
  readonly warnings: readonly string[];
}

const IN_MEMORY = "(from memory)";

/** For a history that was read earlier, whose paths are known only from its warnings. */
const LEADING_FOLDER =
  /(?<=^|, such as )(?:https?:\/\/|[A-Z]:\\|[.~]*\/)(?:[^,:]|:\d)*?(?=[^/\\,:]*(?:, line|, column|: ))/g;

export const sha256 = (content: string | Uint8Array): string =>
  createHash("sha256").update(content).digest("hex");

export async function readInputs(data: History | HistorySource, plan: Plan): Promise<Inputs> {
  const recorder = new Recorder();
  const topology = await topologyOf(plan, recorder);
  const history = await historyOf(data, plan, recorder);
  const warnings = [
    ...history.warnings,
    ...(topology?.warnings ?? []),
    ...recorder.addState(plan.state),
  ];
  return {
    history,
    topology: topology && { ...topology, warnings: [] },
    record: recorder.inputs,
    warnings: warnings.map((warning) => recorder.withoutFolders(warning)),
  };
}

/** Hashes bytes as they are read, since a pipe or a URL may not give the same ones twice. */
class Recorder {
  readonly inputs: Input[] = [];
  private readonly paths: string[] = [];

  readonly watch =
    (role: string): Watcher =>
    ({ name, chunks }) => ({
      name,
      chunks: this.hashed(role, name, chunks),
    });

  addFromMemory(role: string, value: unknown): void {
    const json = JSON.stringify(value, (_, item: unknown) => {
      if (typeof item === "bigint") return item.toString();
      if (item instanceof Map) return [...item];
      if (!ArrayBuffer.isView(item)) return item;
      return sha256(new Uint8Array(item.buffer, item.byteOffset, item.byteLength));
    });
    this.inputs.push({ role, name: IN_MEMORY, sha256: sha256(json) });
  }

  /** Gives the warnings about it. A state that is missing is an empty one, which hides a slip in its path. */
  addState(file: string | undefined): string[] {
    if (file === undefined) return [];
    const name = path.basename(file);
    if (!existsSync(resolvePath(file)))
      return [`The state ${quote(name)} does not exist, so no alert is acknowledged.`];
    this.inputs.push({
      role: "alert state",
      name,
      sha256: sha256(formatState(ALERT_STATE, alertStates.read(file))),
    });
    return [];
  }

  /** A warning names files by their paths, which would tell where the report was made. */
  withoutFolders(warning: string): string {
    const shortened = this.paths
      .toSorted((a, b) => b.length - a.length)
      .reduce((text, file) => text.split(file).join(path.basename(file)), warning);
    return shortened.replace(LEADING_FOLDER, "");
  }

  private async *hashed(role: string, name: string, chunks: Chunks): Chunks {
    const hash = createHash("sha256");
    for await (const chunk of chunks) {
      hash.update(chunk);
      yield chunk;
    }
    this.paths.push(name);
    this.inputs.push({ role, name: path.basename(name), sha256: hash.digest("hex") });
  }
}

type Chunks = ByteSource["chunks"];

async function historyOf(
  data: History | HistorySource,
  { reading: options, onlyRead }: Plan,
  recorder: Recorder,
): Promise<History> {
  if (isHistory(data)) {
    // The alerts take `better` too.
    const stray = Object.entries(options).find(
      ([name, value]) => value !== undefined && name !== "better",
    );
    if (stray) {
      throw new FleetlensError(
        `A report of a history takes no option ${quote(stray[0])}. ` +
          "Check its spelling or, if it is about reading, give it to readHistory.",
      );
    }
    recorder.addFromMemory("history", { ...data, warnings: [] });
    return data;
  }
  const history = await readShowingProgress(
    data,
    { ...options, cluster: onlyRead },
    recorder.watch,
  );
  const { changelog, outliers } = options;
  const sources = { changelog, "outlier log": outliers, measurements: data };
  for (const [role, source] of Object.entries(sources)) {
    if (Array.isArray(source) && !source.every(isLocation)) recorder.addFromMemory(role, source);
    if (isSql(source) || isPrometheusRange(source))
      recorder.addFromMemory(role, { ...history, warnings: [] });
  }
  return history;
}

function isHistory(data: History | HistorySource | undefined): data is History {
  return Array.isArray((data as Partial<History> | undefined)?.series);
}

async function topologyOf(
  { topology: given, reading }: Plan,
  recorder: Recorder,
): Promise<Topology | undefined> {
  if (given === undefined) return undefined;
  if (isLocation(given)) {
    const file = await readWhole("topology", given, reading, recorder.watch("topology"));
    return topologyFromBytes(file, {});
  }
  if (!(given as Partial<Topology> | null)?.links) {
    throw badOption("topology", given, "a topology, a path or a URL");
  }
  recorder.addFromMemory("topology", packTopology({ ...given, warnings: [] }));
  return given;
}
