import {
  exportMapping,
  launchCommands,
  type Mapping,
  type MappingFormat,
  type Topology,
} from "../../../../kernel-lib/src/browser";
import { button, element, labelled, select } from "../shared/dom";
import { download } from "../shared/download";

const FORMATS = [
  ["hostlist", "Host list"],
  ["rankfile", "Rankfile"],
  ["bluegene", "Map file"],
] as const;

const EXTENSIONS = { hostlist: "hosts", rankfile: "rankfile", bluegene: "map" };

/** Downloads the mapping on screen, and says how to launch it. `attempt` runs an action and shows its failure. */
export function createExportControls(
  topology: Topology,
  current: () => Mapping,
  attempt: (action: () => void) => void,
): HTMLElement {
  const launches = element("div", { className: "fl-muted" });
  let format: MappingFormat = "hostlist";
  // A map file holds coordinates.
  const offered = FORMATS.filter(([name]) => name !== "bluegene" || topology.grid);
  const formats = select(offered, format, (value) => {
    format = value;
    launches.replaceChildren();
  });
  formats.title = "A host list for Slurm or MPICH, an Open MPI rankfile, or a Blue Gene map file";
  const save = button("Download", "Save this trial's mapping for a launcher", () =>
    attempt(() => {
      const mapping = current();
      const text = exportMapping(topology, mapping, format);
      const file = download(mapping.name, EXTENSIONS[format], text);
      launches.replaceChildren(
        ...launchCommands(format, file).map(({ launcher, command }) =>
          element("div", {}, `${launcher}: `, element("code", {}, `${command} …`)),
        ),
      );
    }),
  );
  const row = element("div", { className: "fl-field" }, labelled("Export", formats), save);
  return element("div", {}, row, launches);
}
