import { parseDuration } from "../../time/duration";
import { simplified } from "../roles";

/** How sacct prints a quantity. */
export interface Quantity {
  readonly unit: string;
  /** NaN for text that is none. */
  parse(text: string): number;
  /** sacct prints 0 for what it did not gather, or what was too small to show. */
  readonly isZeroUnknown?: boolean;
}

const SCALED = /^(\d+(?:[.,]\d+)?)([KMGTP]?)$/;

function scaled(unit: string, step: number): Quantity {
  return {
    unit,
    parse(text) {
      const [, digits = "NaN", suffix = ""] = SCALED.exec(text) ?? [];
      const power = suffix === "" ? 0 : "KMGTP".indexOf(suffix) + 1;
      // Without the error of a binary fraction, so that 480.80K is 480800.
      return Number((Number(digits.replace(",", ".")) * step ** power).toPrecision(15));
    },
  };
}

const clock: Quantity = {
  unit: "s",
  // A script may have turned the clock into seconds.
  parse: (text) => (/^\d+(?:\.\d+)?$/.test(text) ? Number(text) : parseDuration(text, "minutes")),
};
const gathered = (quantity: Quantity): Quantity => ({ ...quantity, isZeroUnknown: true });
const each = (names: string, quantity: Quantity): [string, Quantity][] =>
  names.split(" ").map((name) => [name, quantity]);

/** What a job used. Energy and frequency count by 1,000, and the rest by 1,024. */
export const USAGE: ReadonlyMap<string, Quantity> = new Map([
  ...each("Elapsed CPUTime TotalCPU UserCPU SystemCPU AveCPU MinCPU", gathered(clock)),
  ...each("ElapsedRaw CPUTimeRAW", gathered(scaled("s", 1))),
  ...each("MaxRSS AveRSS MaxVMSize AveVMSize", gathered(scaled("B", 1024))),
  ...each("MaxDiskRead AveDiskRead MaxDiskWrite AveDiskWrite", gathered(scaled("B", 1024))),
  ...each("MaxPages AvePages", scaled("", 1024)),
  ...each("ConsumedEnergy ConsumedEnergyRaw", gathered(scaled("J", 1000))),
  ...each("AveCPUFreq", gathered(scaled("Hz", 1000))),
]);

export const COUNT: Quantity = scaled("", 1024);

/** What a job asked for or waited for, which is a metric only for whoever names it. */
export const SETTINGS: ReadonlyMap<string, Quantity> = new Map([
  ...each("AllocCPUS NCPUS ReqCPUS AllocNodes NNodes ReqNodes NTasks", COUNT),
  ...each("Planned PlannedCPU Reserved ResvCPU Suspended Timelimit", clock),
  ...each("ReqMem", scaled("B", 1024)),
]);

export const TIMES: readonly string[] = ["Start", "End", "Eligible", "Submit"];

/** Text of users and administrators, which may hold any separator. */
const FREE_TEXT =
  /^(?:JobName|\w*Comment|Constraints|Container|Extra|SubmitLine|WorkDir|Std(?:Err|In|Out))$/;
const LISTS = /TRES|GRES|^(?:NodeList|Flags|Partition|Licenses)$/;

export const mayHold = (field: string, separator: string): boolean =>
  FREE_TEXT.test(field) || (separator === "," && LISTS.test(field));

const OTHERS =
  "JobID JobIDRaw JobName NodeList State ExitCode DerivedExitCode Cluster Partition Account User " +
  "UID Group GID AssocID DBIndex SLUID BlockID Priority QOS QOSRAW QOSREQ Reason Flags Layout " +
  "FailedNode Restarts McsLabel Licenses Reservation ReservationId ReqReservation SegmentSize " +
  "WCKey WCKeyID TimelimitRaw PlannedCPURAW ResvCPURAW";
const FAMILIES = /^(?:(?:Max|Min)\w+(?:Node|Task)|ReqCPUFreq\w*|\w*[TG]RES\w*)$/;
const NAMED = [...OTHERS.split(" "), ...TIMES, ...USAGE.keys(), ...SETTINGS.keys()];

export const isField = (name: string): boolean =>
  NAMED.includes(name) || FAMILIES.test(name) || FREE_TEXT.test(name);

const BY_SIMPLE_NAME = new Map(NAMED.map((field) => [simplified(field), field]));

/** `JobID` for `JOBID` or `job_id`, and any other name as it is. */
export const respelt = (name: string): string => BY_SIMPLE_NAME.get(simplified(name)) ?? name;

/** A narrow column cuts its heading too. */
export const wholeField = (name: string): string =>
  isField(name) || name.length < 4
    ? name
    : (NAMED.find((field) => field.startsWith(name.replace(/\+$/, ""))) ?? name);

const FAILED = ["FAILED", "TIMEOUT", "NODE_FAIL", "OUT_OF_MEMORY", "BOOT_FAIL"];
/** The job has yet to end, or was ended by a person or by the scheduler. */
const UNFINISHED =
  "PENDING RUNNING SUSPENDED COMPLETING CONFIGURING RESIZING CANCELLED PREEMPTED REQUEUED REVOKED DEADLINE";
const STATES = ["COMPLETED", ...FAILED, ...UNFINISHED.split(" ")];

/** The state in `CANCELLED by 1000` or `OUT_OF_ME+`. Undefined if it is none, or could be two. */
export function stateIn(text: string): string | undefined {
  const word = /^[A-Z_]+(?=$|[ +])/.exec(text.toUpperCase())?.[0];
  if (word === undefined || STATES.includes(word)) return word;
  // The database never holds COMPLETING.
  const fitting = STATES.filter((state) => state.startsWith(word) && state !== "COMPLETING");
  return text.endsWith("+") && fitting.length === 1 ? fitting[0] : undefined;
}

export const hasFailed = (state: string | undefined): boolean => FAILED.includes(state ?? "");

/** What Slurm's commands print for a value that a job does not have. */
export const NOTHING: RegExp = /^(?:|Unknown|None|None assigned|N\/A|\(.*\))$/i;

export const ADVISED_COMMAND: string =
  "sacct --parsable2 --starttime=now-90days " +
  "--format=JobID,State,Start,NodeList,AllocCPUS,Elapsed,TotalCPU,MaxRSS,ConsumedEnergyRaw,JobName";
