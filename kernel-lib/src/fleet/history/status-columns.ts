import { atPlace } from "../../core/error";
import { isMissing } from "../../core/table/cell-looks";
import { readsAsNumbers, withNumbersIn } from "../../core/table/labels";
import type { TableOptions } from "../../core/table/options";
import { simplified } from "../../core/table/roles";
import type { TextColumn } from "../../core/table/table";
import { Dictionary } from "../../core/table/text-column";
import { blankIfUnknown, unmarked } from "./marked-columns";
import type { Part } from "./part";

const OF_RUN = "(?:run|job|test|bench(?:mark)?|check)?";
const FAILURE_WORD =
  /^(?:(?:node|boot)?fail(?:ed|ure)?|error(?:ed)?|err|crash(?:ed)?|abort(?:ed)?|killed|timed?out|outofmemory|oom(?:killed)?|segfault|invalid|notok|nok|ko)$/;
/** Such as "error free" and "error: none", which start like a failure. */
const DENIED = /^\w+[\s:=]+(?:free|none|no|false|0)$/i;
/** "FAILED (signal 9)" and "error: no device" go by their first word. */
const saysFailed = (text: string): boolean =>
  !DENIED.test(text) &&
  [text, text.split(/[\s:(]/)[0]].some((words) => FAILURE_WORD.test(simplified(words)));
const isNo = (text: string): boolean => /^(?:false|no|f|n)$/i.test(text);
const SUCCEEDED = new RegExp(
  `^(?:is)?${OF_RUN}(?:success(?:ful)?|succeeded|pass(?:ed)?|ok|valid)$`,
);
const FAILED = new RegExp(`^(?:is|has)?${OF_RUN}failed$`);

/** The usual names of columns that say how a run ended, and the cells that mean a failure. */
const STATUSES: readonly (readonly [RegExp, (text: string) => boolean])[] = [
  [new RegExp(`^${OF_RUN}(?:status|state|result|outcome|verdict)$`), saysFailed],
  [
    new RegExp(`^${OF_RUN}(?:exit(?:code|status)|ret(?:urn)?code)$`),
    (text) => (/^-?[\d.:]+$/.test(text) && /[1-9]/.test(text)) || saysFailed(text),
  ],
  // A number under these names may count requests, so only a word tells.
  [SUCCEEDED, (text) => isNo(text) || saysFailed(text)],
  [FAILED, (text) => /^(?:true|yes|t|y)$/i.test(text)],
];

const testOf = (header: string): ((text: string) => boolean) | undefined =>
  STATUSES.find(([name]) => name.test(simplified(unmarked(header))))?.[1];

export const mayBeStatus = (header: string): boolean => testOf(header) !== undefined;

/**
 * The part with its failures. Given `options`, a status column that holds numbers, as `result` may,
 * is a metric too.
 */
export function withStatuses(
  part: Part,
  options: TableOptions | undefined,
  warnings: string[],
): Part {
  const { table, statusColumns, keyColumns, tagColumns } = part;
  const numeric = statusColumns.filter((at) => {
    const column = table.columns[at];
    const isSpare = !keyColumns.includes(at) && !tagColumns.includes(at);
    return isSpare && column.kind === "text" && readsAsNumbers(column);
  });
  warnings.push(...numeric.flatMap((at) => flagWarning(part, at) ?? []));
  const isConverted = options && numeric.length > 0;
  return {
    ...part,
    reasons: reasonsIn(part),
    table: isConverted ? withNumbersIn(table, numeric, options, warnings) : table,
  };
}

/** 0 and 1 may be counts, and are a metric, so the failures that they may stand for are only told. */
function flagWarning({ table }: Part, at: number): string | undefined {
  const column = table.header[at];
  const name = simplified(unmarked(column));
  const failure = SUCCEEDED.test(name) ? 0 : FAILED.test(name) ? 1 : undefined;
  const { texts, codes } = table.columns[at] as TextColumn;
  if (!texts.every((text) => isMissing(text) || /^[01](?:[.,]0+)?$/.test(text))) return undefined;
  const meansFailure = texts.map((text) => parseInt(text) === failure);
  const row = codes.findIndex((code) => meansFailure[code]);
  if (row < 0) return undefined;
  return atPlace(
    { ...table.placeOf(row), column },
    `0 and 1 are read as numbers, and mark no run as failed. If ${String(failure)} means that the run failed, write true and false.`,
  );
}

function reasonsIn({ table, failureColumn, statusColumns }: Part): TextColumn | undefined {
  const { header, columns, length } = table;
  const textsAt = (at: number): TextColumn => columns[at] as TextColumn;
  const reasonOf = (at: number, text: string): string => {
    if (at === failureColumn) return blankIfUnknown(text);
    return testOf(header[at])?.(text) ? `${unmarked(header[at])} ${text}` : "";
  };
  const telling = [...(failureColumn === undefined ? [] : [failureColumn]), ...statusColumns]
    .filter((at) => columns[at].kind === "text")
    .map((at) => ({ ...textsAt(at), texts: textsAt(at).texts.map((text) => reasonOf(at, text)) }))
    .filter(({ texts }) => texts.some(Boolean));
  if (telling.length <= 1) return telling.at(0);
  const reasons = new Dictionary();
  const codes = new Uint32Array(length).map((_, row) =>
    reasons.codeOf(telling.map(({ texts, codes }) => texts[codes[row]]).find(Boolean) ?? ""),
  );
  return { kind: "text", codes, texts: reasons.texts };
}
