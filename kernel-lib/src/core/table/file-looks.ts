import { FleetlensError } from "../error";
import { isNumeral, isWrittenTime } from "./cell-looks";
import { ChunkDecoder } from "./decode";
import { readerFor } from "./formats/list";
import { ADVISED_COMMAND } from "./formats/sacct-fields";
import type { TextOptions } from "./options";
import { sniff } from "./sniff";
import type { Layout } from "./table";

const BYTES_SEARCHED = 1 << 16;
const LINES_SEARCHED = 100;
const LONGEST_LINE = 1000;

const TOPOLOGY =
  /^\s*(?:(?:SwitchName|BlockName)=|(?:switch|ca)guid=0x|(?:Switch|Ca)\s+\d+ "|(?:Switch:? |CA: )0x|- topology:)/i;
const PROMETHEUS = /^# (?:TYPE|HELP) [a-z_:]|^[a-z_:][\w:]*\{\w+=".*\} \S+(?: \d+)?$/i;
const STAMPED =
  /^\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d|(?:\w{3} )?\w{3} +\d+ \d\d:\d\d|\s*\d+\.\d+\])\S*\s.*\p{L}{2}.* \S*\p{L}/u;
const SAVE_AS_CSV = "Save the measurements as CSV, with a first line such as node,time,power.";

interface Look {
  readonly fits: (lines: readonly string[], layout: Layout) => boolean;
  readonly advice: string;
}

const most = (lines: readonly string[], test: (line: string) => boolean): boolean =>
  2 * lines.filter(test).length > lines.length;
const wordsOf = (line: string): string[] => line.trim().split(/\s+/);

/** The first that fits is told. */
const LOOKS: readonly Look[] = [
  {
    fits: (lines) => lines.some((line) => TOPOLOGY.test(line)),
    advice:
      "a network's topology, not a table. It is read by `fleetlens topology FILE`, or by readTopology().",
  },
  {
    fits: (lines) =>
      most(lines, (line) => PROMETHEUS.test(line) || /^\w+ [\d.e+-]+$/.test(line)) &&
      lines.some((line) => PROMETHEUS.test(line)),
    advice:
      "one scrape of a Prometheus exporter, which has no history. Ask the Prometheus server that collects it for a range.",
  },
  {
    fits: (lines) =>
      lines.some((line) => /^Benchmark +Time +CPU|^name,iterations,real_time,/.test(line)),
    advice:
      "the output of Google Benchmark. Save it with --benchmark_out=FILE, which is JSON and has the host and the time.",
  },
  {
    fits: (lines) => /^\s*(?:\[\s*)?\{\s*"[^"]*"\s*:/m.test(lines.slice(1).join("\n")),
    advice: "JSON with other text before it. Remove that text.",
  },
  {
    fits: (lines) => lines.some((line) => line.includes("| NVIDIA-SMI ")),
    advice:
      "the screen of nvidia-smi. Log with `nvidia-smi --query-gpu=timestamp,index,power.draw --format=csv -l 60` instead.",
  },
  {
    fits: (lines) =>
      lines.length > 2 &&
      lines.every(
        (line) => wordsOf(line).length === lines.length && wordsOf(line).every(isNumeral),
      ),
    advice:
      "a square matrix, not measurements. A traffic matrix is read by `fleetlens traffic --matrix FILE`, or by readTraffic().",
  },
  {
    fits: (lines) => /\bJobID\b/.test(lines[0]) && /^-+ -+/.test(lines.at(1) ?? ""),
    advice: `the output of sacct, with too few of its columns. Save it again with ${ADVISED_COMMAND}.`,
  },
  {
    fits: (lines) => most(lines, (line) => (line.match(/(?:^|\s)[\w.]+=\S/g)?.length ?? 0) > 1),
    advice: `lines of key=value pairs, not a table. ${SAVE_AS_CSV}`,
  },
  {
    fits: (lines, layout) => areAligned(lines, layout),
    advice:
      "columns that are set apart by spaces, which cannot be told from the spaces inside a cell. Separate them with commas or tabs.",
  },
  {
    fits: (lines) => most(lines, (line) => STAMPED.test(line)) && !areCellsOfData(lines[0]),
    advice: `a log of messages, not a table. ${SAVE_AS_CSV}`,
  },
  {
    fits: (lines) =>
      most(lines, (line) => /^\s*(?:- |[\w-]+:(?: |$)|\[[\w. -]+\]$|[\w.-]+ ?= ?\S)/.test(line)),
    advice: `YAML or a file of settings, not a table. ${SAVE_AS_CSV}`,
  },
  {
    fits: (lines) =>
      lines.every((line) => isNumeral(line.trim())) || /^\[[\d\s.,e+-]+\]?$/.test(lines.join("")),
    advice:
      "a list of numbers with no header and no times. Give each a time, under a first line such as time,power.",
  },
  {
    fits: (lines) => lines.length > 1 && !most(lines, (line) => /[;\t|]|,\S|, *[\d"]/.test(line)),
    advice: `plain text, not a table. ${SAVE_AS_CSV}`,
  },
];

function areAligned(lines: readonly string[], layout: Layout): boolean {
  const hasNoSeparator = (line: string): boolean => !/[;\t|]|,\D/.test(line);
  const widths = new Set(lines.slice(1).map((line) => wordsOf(line).length));
  const hasHeader = lines
    .slice(0, 5)
    .some((line) => wordsOf(line).filter((word) => layout.recognises(word)).length > 1);
  const isEven =
    widths.size === 1 &&
    !widths.has(1) &&
    most(lines, (line) => 3 * wordsOf(line).filter(isNumeral).length >= wordsOf(line).length);
  return (
    lines.every(hasNoSeparator) &&
    (hasHeader || isEven) &&
    most(lines.slice(1), (line) => wordsOf(line).some(isNumeral))
  );
}

/** Such as `2025-03-01 10:00:00, cn01, 95`, unlike a time with milliseconds after a comma. */
function areCellsOfData(line: string): boolean {
  const cells = line.split(/[,;\t|]/).map((cell) => cell.trim());
  return isWrittenTime(cells[0]) && cells.slice(1).some(isNumeral);
}

/** Says what a text that could not be read looks like, if it has no header that is known. */
export function refuseOtherKinds(
  file: string,
  start: Uint8Array,
  layout: Layout,
  { encoding }: TextOptions = {},
): void {
  // JSON and the formats of tools have messages of their own.
  if (readerFor(start, { encoding })) return;
  let text: string;
  try {
    const decoder = new ChunkDecoder(file, encoding);
    text = decoder.decode(start.subarray(0, BYTES_SEARCHED)) + decoder.decode();
    if (sniff(file, text, layout).header.some((name) => layout.recognises(name))) return;
  } catch (error) {
    // The reading has stopped at the same fault, or at a later one.
    if (error instanceof FleetlensError) return;
    throw error;
  }
  // A line with no end in sight has its own message.
  if (text.length > LONGEST_LINE && !text.includes("\n")) return;
  const lines = text
    .split("\n", LINES_SEARCHED)
    .filter((line) => line.trim() !== "")
    .map((line) => line.slice(0, LONGEST_LINE));
  const look = lines.length > 0 ? LOOKS.find(({ fits }) => fits(lines, layout)) : undefined;
  if (look) throw new FleetlensError(`This looks like ${look.advice}`, { file });
}
