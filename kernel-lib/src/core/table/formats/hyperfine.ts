import { FleetlensError } from "../../error";
import type { ToolFormat } from "./tool-format";

/** `hyperfine --export-json`, which cannot be read until something says when it ran. */
export const hyperfine: ToolFormat = {
  recognises: (start) =>
    /^\s*\{\s*"results"\s*:\s*\[\s*\{\s*"command"\s*:/.test(start) &&
    /"stddev"\s*:/.test(start) &&
    !/"(?:timestamp|time|date)"\s*:/.test(start),
  open(file) {
    throw new FleetlensError(
      "This is the JSON of hyperfine, which says neither when nor where it ran. Add that as you " +
        'save it, with `jq -c --arg node "$(hostname)" \'.results[] | {$node, time: now, ' +
        'benchmark: .command, "mean [s]": .mean}\'`.',
      { file },
    );
  },
};
