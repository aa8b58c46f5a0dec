import * as v from "valibot";
import { FleetlensError } from "../error";
import type { Acknowledgement, Outboxes } from "./news";

export type StateKind = "alert" | "fabric";

/** Each kind of state, with how a message names it and the command that keeps it. */
const KINDS = {
  alert: { one: "an alert state", command: "fleetlens alerts" },
  fabric: { one: "a fabric state", command: "fleetlens fabric" },
};

/** How a state is stored. docs/reference/file-formats.md describes each. Released versions must keep opening. */
export interface StateFormat<State> {
  readonly kind: StateKind;
  readonly version: number;
  readonly schema: v.GenericSchema<unknown, State>;
  /** For `JSON.stringify`, where something is stored in another form than it is held in. */
  readonly replacer?: (key: string, value: unknown) => unknown;
  readonly empty: () => State;
}

type Stored<Value> = v.GenericSchema<unknown, Value>;

export const storedTime: Stored<Date> = v.pipe(
  v.string(),
  v.isoTimestamp(),
  v.transform((text) => new Date(text)),
  v.date(),
);
export const storedNames: Stored<string[]> = v.array(v.string());
export const storedSeverity: Stored<"fault" | "notice"> = v.picklist(["fault", "notice"]);
export const storedAcknowledgement: Stored<Acknowledgement | null> = v.nullable(
  v.object({ reason: v.string(), until: storedTime }),
);

export function storedOutboxes<Event>(event: Stored<Event>): Stored<Outboxes<Event>> {
  const outbox = v.optional(v.object({ events: v.array(event), notes: storedNames }));
  const overdue = v.optional(storedNames);
  const alertmanager = v.optional(
    v.object({ firing: storedNames, silenced: v.boolean(), overdue }),
  );
  return v.object({ output: outbox, webhook: outbox, alertmanager });
}

const formatOf = (kind: string): string => `fleetlens-${kind}-state`;

export function formatState<State>(
  { kind, version, replacer }: StateFormat<State>,
  state: State,
): string {
  return `${JSON.stringify({ format: formatOf(kind), version, ...state }, replacer, 1)}\n`;
}

/** The kind of state that a text claims to be, if any. */
export function kindOfState(text: string): StateKind | undefined {
  const json = jsonIn(text);
  return (Object.keys(KINDS) as StateKind[]).find((kind) => isOfKind(json, kind));
}

export function parseState<State>(format: StateFormat<State>, text: string, file: string): State {
  const { kind, version, schema } = format;
  const refuse = (cause: string, remedy: string): FleetlensError =>
    new FleetlensError(`${cause}, and was left as it is. ${remedy}`, { file });
  const restore =
    "Restore a copy, or move it away to start afresh: open alerts are then told again, and acknowledgements are lost.";
  const json = jsonIn(text);
  if (json === undefined)
    throw refuse(
      `This ${kind} state is ${text.trim() ? "damaged, or is not JSON" : "empty"}`,
      restore,
    );
  if (!isOfKind(json, kind)) {
    const [{ one, command }, other] = [KINDS[kind], kindOfState(text)];
    throw other
      ? refuse(
          `This is the state of ${KINDS[other].command}`,
          `Give ${command} a state file of its own.`,
        )
      : refuse(
          `This is not ${one}`,
          `Name a file that does not exist yet, or one that ${command} wrote.`,
        );
  }
  if (json.version > version) {
    throw new FleetlensError(
      `This ${kind} state has version ${json.version}, and this fleetlens knows only version ${version}. It was left as it is. Upgrade fleetlens.`,
      { file },
    );
  }
  if (json.version !== version) throw refuse(`This ${kind} state is damaged at version`, restore);
  const parsed = v.safeParse(schema, json, { abortEarly: true });
  if (parsed.success) return parsed.output;
  throw refuse(`This ${kind} state is damaged at ${v.getDotPath(parsed.issues[0])}`, restore);
}

const isOfKind = (json: unknown, kind: StateKind): json is { version: number } =>
  v.is(v.object({ format: v.literal(formatOf(kind)), version: v.number() }), json);

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text.replace(/^\uFEFF/, ""));
  } catch {
    return undefined;
  }
}
