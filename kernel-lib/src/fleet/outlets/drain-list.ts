import { checkArgument } from "../../core/arguments";
import { FleetlensError } from "../../core/error";
import { compressHostlist, fitsHostlist } from "../../core/hostlist";
import { listNames } from "../../core/names";
import { checkOptions, isText, rule, theOption } from "../../core/options";
import { describeNodes } from "../account/wording";
import { aStanding, type OpenAlert, type Standing } from "../told/standing";

export interface DrainOptions {
  /** A node's name in Slurm, such as "{cluster}-{node}". By default it is the node's own. */
  readonly hostName?: string;
}

export interface DrainList {
  /** Empty if there is nothing to drain. */
  readonly hostlist: string;
  /** The faults and nodes that it leaves out, in sentences. */
  readonly leftOut: readonly string[];
}

export function checkDrainOptions(options: DrainOptions): void {
  const isPattern = (value: unknown): boolean => isText(value) && value.includes("{node}");
  checkOptions(options, {
    hostName: rule('a pattern with {node} in it, such as "{cluster}-{node}"', isPattern),
  });
}

/** The nodes with a fault of their own, as a Slurm hostlist. Nothing is drained. */
export function drainList(standing: Standing, options: DrainOptions = {}): DrainList {
  checkArgument("drainList", standing, aStanding);
  checkDrainOptions(options);
  const { open, clusters } = standing;
  const { hostName = "{node}" } = options;
  const read = clusters.filter(({ nodes }) => nodes > 0).map(({ cluster }) => cluster);
  if (read.length > 1 && options.hostName === undefined) {
    throw new FleetlensError(
      `A hostlist does not say which of ${listNames(read)} a node is in. Choose one with --cluster, or give ${theOption("hostName")}: "{cluster}-{node}", or "{node}" if no two share a name.`,
    );
  }
  const leftOut: string[] = [];
  const faults = open.filter(({ severity }) => severity === "fault");
  const hosts = faults.flatMap((alert) => {
    const { cluster } = alert;
    const leave = (nodes: readonly string[], why: string): [] => {
      const who = describeNodes({ nodes });
      if (nodes.length > 0) leftOut.push(`Left out ${who} of ${cluster} (${alert.alert}): ${why}.`);
      return [];
    };
    const isUnread = !read.includes(cluster) && options.hostName === undefined;
    const why = isUnread ? "its cluster was not read" : whyLeftOut(alert, open);
    if (why) return leave(alert.nodes, why);
    leave(alert.acknowledgedNodes, "acknowledged");
    const quiet = new Set(alert.acknowledgedNodes);
    return alert.nodes
      .filter((node) => !quiet.has(node))
      .map((node) =>
        hostName.replace(/{node}|{cluster}/g, (t) => (t === "{node}" ? node : cluster)),
      );
  });
  for (const host of new Set(hosts.filter((name) => !fitsHostlist(name))))
    leftOut.push(`Left out ${listNames([host])}: a hostlist cannot hold this name safely.`);
  return { hostlist: compressHostlist(hosts.filter(fitsHostlist)), leftOut };
}

function whyLeftOut(alert: OpenAlert, open: readonly OpenAlert[]): string | undefined {
  const whole = open.find((other) => other.alert === alert.partOf) ?? alert;
  if (whole.wholeCluster) return "the fault is one of the whole cluster";
  return alert.kind === "silent" ? "only silent" : undefined;
}
