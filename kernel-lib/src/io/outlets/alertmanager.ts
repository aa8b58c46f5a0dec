import * as v from "valibot";
import { FleetlensError } from "../../core/error";
import { AUTHOR, silenceOf } from "../../core/telling/alertmanager";
import type { Acknowledgement, Firing } from "../../core/telling/news";
import { credentialsFrom, serverUrl } from "../http/credentials";
import type { Request } from "../http/request";
import { call } from "./post";

export type Api = (path: string, options?: Pick<Request, "json" | "method">) => Promise<string>;

export interface Faults {
  /** Their label `alertname`. */
  readonly name: string;
  /** Those that are open, each with its label `alert`. */
  readonly faults: readonly {
    readonly alert: string;
    readonly acknowledged: Acknowledgement | null;
  }[];
  /** For `POST /api/v2/alerts`: these ids as firing or, if they are not open, as ended. */
  readonly bodyOf: (ids: ReadonlySet<string>, clock: Date) => object[];
}

type Quiet = readonly [alert: string, Acknowledgement];

const VARIABLES = "FLEETLENS_ALERTMANAGER";

const silences = v.pipe(
  v.string(),
  v.parseJson(),
  v.array(
    v.object({
      id: v.string(),
      createdBy: v.string(),
      endsAt: v.string(),
      status: v.object({ state: v.string() }),
      matchers: v.array(v.object({ name: v.string(), value: v.string() })),
    }),
  ),
);

export function alertmanagerAt(address: string): Api {
  const server = serverUrl(address, VARIABLES);
  const { headers } = credentialsFrom(VARIABLES);
  const base = server.origin + server.pathname.replace(/(\/api\/v2(\/alerts)?)?\/*$/, "");
  return (path, options) => call(new URL(`${base}/api/v2/${path}`), { ...options, headers });
}

/** Sends every open fault again, and ends those that were firing and are over. */
export async function sendFaults(
  api: Api,
  { name, faults, bodyOf }: Faults,
  boxes: { alertmanager?: Firing },
  save: () => void,
): Promise<void> {
  const clock = new Date();
  const open = faults.map(({ alert }) => alert);
  const quiet = faults.flatMap(({ alert, acknowledged }): Quiet[] =>
    acknowledged && acknowledged.until > clock ? [[alert, acknowledged]] : [],
  );
  const before = boxes.alertmanager ?? { firing: [], silenced: false };
  const ids = new Set([...before.firing, ...open]);
  const silenced = before.silenced || quiet.length > 0;
  // Saved first, since a request whose answer is lost may still have arrived.
  boxes.alertmanager = { ...before, firing: [...ids], silenced };
  save();
  const json = bodyOf(ids, clock);
  if (json.length > 0) await api("alerts", { json });
  if (silenced) await matchSilences(api, name, ids, quiet, clock);
  boxes.alertmanager = { ...before, firing: open, silenced: quiet.length > 0 };
}

/** Leaves one silence of ours on each acknowledged alert, and none on our others. */
async function matchSilences(
  api: Api,
  alertname: string,
  ours: ReadonlySet<string>,
  quiet: readonly Quiet[],
  clock: Date,
): Promise<void> {
  const present = v.safeParse(silences, await api("silences"));
  if (!present.success)
    throw new FleetlensError("The answer is not Alertmanager's. Check the address.");
  const wanted = new Map(quiet);
  for (const { id, createdBy, endsAt, status, matchers } of present.output) {
    const alert = matchers.find(({ name }) => name === "alert")?.value ?? "";
    if (createdBy !== AUTHOR || status.state === "expired" || !ours.has(alert)) continue;
    if (wanted.get(alert)?.until.getTime() === Date.parse(endsAt)) wanted.delete(alert);
    else await api(`silence/${encodeURIComponent(id)}`, { method: "DELETE" });
  }
  for (const [alert, acknowledged] of wanted)
    await api("silences", { json: silenceOf({ alertname, alert }, acknowledged, clock) });
}
