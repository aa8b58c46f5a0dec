import { pairs, rollup } from "d3-array";
import { atPlace, FleetlensError, type Place } from "../../error";
import { countOf, formatCount } from "../../format";
import { namesGiven } from "../../options";
import { readTimeText } from "../../time/option";
import { ObjectRow } from "../read-objects";
import { simplified } from "../roles";
import type { Layout, Table } from "../table";
import { TableBuilder } from "../table-builder";
import { isField, SETTINGS, TIMES, USAGE } from "./sacct-fields";
import { idOf, partOf, SAVE_AGAIN, tellsSteps, type EndedJob, type JobList } from "./sacct-jobs";
import { remarksOn } from "./sacct-remarks";
import type { FormatOptions } from "./tool-format";

/** The options that may name one of sacct's fields. */
interface NamingOptions extends FormatOptions {
  readonly tags?: readonly string[];
  readonly untimed?: boolean;
}

export interface Accounts {
  readonly file: string;
  readonly origin: NonNullable<Table["origin"]>;
  readonly fields: readonly string[];
  readonly list: JobList;
  readonly placeAt: (position: number) => Place;
  /** Tells the builder what was wrong with the lines that gave no record. */
  readonly onBuilder?: (builder: TableBuilder) => void;
}

interface Source {
  readonly header: string;
  readonly field?: string;
  readonly use: string;
  cell(job: EndedJob, node: string): string | number | undefined;
}

/** A row for each node of each job that ran to its end. */
export function tableOfJobs(accounts: Accounts, layout: Layout, options: NamingOptions): Table {
  const { file, placeAt } = accounts;
  const fields = accounts.fields.filter((field) => !options.ignoreColumns?.includes(field));
  const { jobs, unmeasured, damaged } = accounts.list;
  const sources = sourcesOf(accounts.fields, fields, jobs, options);
  refuseUseless(accounts, sources, jobs, options);
  refuseHiddenSteps(accounts);

  const header = sources.map((source) => source.header);
  const start = { name: file, header, headerPlace: { file }, placeAt };
  const builder = new TableBuilder(start, layout, options);
  accounts.onBuilder?.(builder);
  for (const { cause, position } of damaged) builder.reject(cause, position);
  const row = new ObjectRow(header.map((_, column) => String(column)));
  const nodeSource = sources.find(({ use }) => use === "node");
  for (const job of jobs) {
    const isSpread = job.nodes.length > 0 && nodeSource?.field === "NodeList";
    for (const node of isSpread ? job.nodes : [job.name || "jobs"]) {
      row.cells = sources.map((source) => source.cell(job, node));
      builder.add(row, job.position);
    }
  }

  const table = builder.finish();
  const counts = rollup(unmeasured, ({ length }) => length, String);
  const leftOut = [...counts].map(([why, rows]) => [`${why} job`, rows] as const);
  const hasMetric = sources.some(({ use }) => use === "metric");
  const needed = namesGiven(options, "metric") ?? (hasMetric ? [] : fields);
  const remarks = remarksOn(accounts, fields, needed, counts).map((text) =>
    atPlace({ file }, text),
  );
  const useOf = (field: string): string => {
    const column = sources.findIndex((source) => source.field === field);
    const isRead = column >= 0 && table.columns[column].kind !== "skip";
    const isSize = /^(?:AllocCPUS|NCPUS)$/.test(field);
    return isRead ? sources[column].use : isSize ? "series key" : "not read";
  };
  return {
    ...table,
    origin: accounts.origin,
    isPartInWords: !options.series?.length && header.includes("cpu"),
    leftOut: new Map([...(table.leftOut ?? []), ...leftOut]),
    warnings: [...remarks, ...table.warnings],
    asStored: {
      rowsRead: jobs.reduce((rows, { stepCount }) => rows + 1 + stepCount, 0),
      columns: accounts.fields.map((name) => ({ name, use: useOf(name) })),
    },
  };
}

/** The table's columns. A field that an option names keeps its name, so that the option finds it. */
function sourcesOf(
  all: readonly string[],
  fields: readonly string[],
  jobs: readonly EndedJob[],
  options: NamingOptions,
): Source[] {
  const fieldNamed = (name: unknown): string | undefined =>
    fields.find((field) => typeof name === "string" && simplified(field) === simplified(name));
  const first = (...names: string[]): string | undefined =>
    names.find((name) => fields.includes(name));
  const asItIs = (field: string, use: string, header = field): Source => ({
    ...{ header, field, use },
    cell: (job) => job.fields(field),
  });
  const ofRole = (role: string, usual?: string, cell?: Source["cell"]): Source[] => {
    const named = fieldNamed(options.columns?.[role]);
    const field = named ?? usual;
    if (cell && field === usual) return [{ header: named ?? role, field, use: role, cell }];
    return field === undefined ? [] : [asItIs(field, role, named ?? role)];
  };
  const sources: Source[] = [
    ...ofRole("cluster", first("Cluster")),
    ...ofRole("node", first("NodeList"), (_, node) => node),
    ...ofRole("cpu", first("JobName"), (job) => partOf(job) || "0"),
    ...ofRole("jobid", first("JobID", "JobIDRaw")),
    ...ofRole("time", first(...TIMES)),
    {
      header: "run:failure",
      field: first("State", "ExitCode"),
      use: "failure",
      cell: (job) => job.failure,
    },
    ...metricSources(fields, jobs, options),
  ];
  const others = (names: readonly string[] = [], use: string): void => {
    for (const field of names.flatMap((name) => fieldNamed(name) ?? []))
      if (!sources.some(({ header }) => simplified(header.split(" ")[0]) === simplified(field)))
        sources.push(asItIs(field, use));
  };
  others(options.series, "series key");
  others(options.tags, "tag");
  others(namesGiven(options, "metric"), "metric");
  // A column that someone has added to sacct's is read as in any table.
  others(
    fields.filter((field) => field !== "" && !isField(field)),
    "metric",
  );
  const ignored = all.filter((field) => !fields.includes(field));
  return [...sources, ...ignored.map((field) => asItIs(field, "not read"))];
}

function metricSources(
  fields: readonly string[],
  jobs: readonly EndedJob[],
  options: NamingOptions,
): Source[] {
  const wanted = namesGiven(options, "metric") ?? [];
  const hasCompleted = jobs.some(({ failure }) => failure === "");
  const sources = fields.flatMap((field): Source[] => {
    const quantity = USAGE.get(field) ?? SETTINGS.get(field);
    const isGathered =
      USAGE.has(field) && (!hasCompleted || jobs.some(({ usage }) => usage.has(field)));
    if (!quantity || !(isGathered || wanted.includes(field))) return [];
    // Left as text, it is refused with an example, such as the `4000Mc` of older releases.
    const isUnread = (job: EndedJob): boolean =>
      Number.isNaN(quantity.parse(job.fields(field) ?? ""));
    if (SETTINGS.has(field) && jobs.every(isUnread)) return [];
    const header = quantity.unit ? `${field} (${quantity.unit})` : field;
    const cell = (job: EndedJob): number | undefined =>
      USAGE.has(field) ? job.usage.get(field) : quantity.parse(job.fields(field) ?? "");
    return [{ header, field, use: "metric", cell }];
  });
  const hasSpan = fields.includes("Start") && fields.includes("End");
  if (!hasSpan || fields.some((field) => field.startsWith("Elapsed"))) return sources;
  const timeOf = (job: EndedJob, field: string): number =>
    readTimeText(job.fields(field) ?? "", options);
  const cell = (job: EndedJob): number | undefined =>
    job.failure ? undefined : (timeOf(job, "End") - timeOf(job, "Start")) / 1000 || undefined;
  return [{ header: "Elapsed (s)", field: "End", use: "metric", cell }, ...sources];
}

/** A batch step starts with its job and on its node, but need not last as long. */
function refuseHiddenSteps({ fields, list, placeAt }: Accounts): void {
  if (tellsSteps(fields) || fields.includes("JobName")) return;
  const time = TIMES.find((field) => fields.includes(field));
  const clash = pairs(list.jobs).find(
    ([a, b]) =>
      time !== undefined &&
      [time, "NodeList"].every((field) => a.fields(field) === b.fields(field)) &&
      [...b.usage].some(([field, value]) => value !== (a.usage.get(field) ?? value)),
  );
  if (!clash) return;
  const cause = "This may be a step of the job above, but there is no JobID to tell.";
  throw new FleetlensError(`${cause} ${SAVE_AGAIN}`, placeAt(clash[1].position));
}

/** Such as the default columns, which say only how each job ended. */
function refuseUseless(
  { file, fields, list }: Accounts,
  sources: readonly Source[],
  jobs: readonly EndedJob[],
  { untimed }: NamingOptions,
): void {
  const has = (use: string): boolean => sources.some((source) => source.use === use);
  const isTimed = has("time") || untimed;
  if (isTimed && (has("metric") || fields.some((field) => USAGE.has(field)))) return;
  const lacking = [
    !isTimed && "when a job ran",
    !fields.includes("NodeList") && "where it ran",
    !has("metric") && "how long it took",
  ].filter((what) => what !== false);
  const failed = jobs.filter(({ failure }) => failure !== "");
  const examples = failed
    .slice(0, 3)
    .map((job) => `job ${idOf(job.fields) ?? job.name}: ${job.failure}`);
  const failures =
    failed.length > 0
      ? `, of which ${formatCount(failed.length)} failed (${examples.join(", ")}${failed.length > 3 ? ", …" : ""})`
      : "";
  throw new FleetlensError(
    `This is sacct's list of ${countOf(list.length, "job")}${failures}. ` +
      `Its columns do not say ${new Intl.ListFormat("en-GB", { type: "disjunction" }).format(lacking)}. ${SAVE_AGAIN}`,
    { file },
  );
}
