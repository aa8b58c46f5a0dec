import { quote } from "../../core/error";
import { theOption } from "../../core/options";
import { linesOf, type TextFile } from "./formats/text-file";
import { isToolMessage, isTroubleMessage } from "./formats/tool-messages";

const CHARACTERS_SEARCHED = 20_000;
const SCAN = "For a topology, give the output of ibnetdiscover or iblinkinfo.";

/** Files that are saved beside a topology, and so get mistaken for it. */
const MISFITS: readonly (readonly [RegExp, string])[] = [
  [/^---\nkey:/, "This is one table of a Boxfish run. Give the run's meta file, which names it."],
  [
    /^(?:Errors for .*"|## Summary: \d+ nodes checked|# Port (?:extended )?counters:|# TYPE \w+ \w+$)/m,
    `This file has counters, which go in ${theOption("counters")}. ${SCAN}`,
  ],
  [
    /^(?:Switch|Ca)\s+: 0x\w+ ports \d/m,
    "This list of nodes has no cables. Run ibnetdiscover without -l.",
  ],
  [
    /^(?:Unicast|Multicast) m?lids \[/m,
    `This file has forwarding tables, which go in ${theOption("routes")}. ${SCAN}`,
  ],
];

/** Says what a file of no known format is instead, if that can be told. */
export function misfitOf(file: TextFile): string | undefined {
  const start = file.text.slice(0, CHARACTERS_SEARCHED);
  const misfit = MISFITS.find(([pattern]) => pattern.test(start))?.[1];
  if (misfit) return misfit;
  const lines = Array.from(linesOf({ ...file, text: start }), ({ text }) => text);
  if (lines.length === 0 || !isToolMessage(lines[0])) return undefined;
  const message = quote(lines.findLast(isTroubleMessage) ?? lines[0]);
  return `The scan failed, and wrote only messages such as ${message}. Run it again, as root.`;
}
