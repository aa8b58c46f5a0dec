import type { ISessionContext } from "@jupyterlab/apputils";
import type { CodeCell } from "@jupyterlab/cells";
import type { NotebookPanel } from "@jupyterlab/notebook";
import type { Contents } from "@jupyterlab/services";
import type { Widget as LuminoWidget } from "@lumino/widgets";
import { MIME_TYPE } from "../../../kernel-lib/src/browser";

/** Where an output is, in terms that outlast a reload. */
export type OutputPlace = { path?: string; cell?: string; index?: number };

/** A notebook or a console. */
export type SessionPanel = LuminoWidget & { readonly sessionContext: ISessionContext };

export function panelAround(output: LuminoWidget): SessionPanel | undefined {
  return ancestorWith<SessionPanel>(output, "sessionContext");
}

export function placeOf(output: LuminoWidget): OutputPlace {
  const cell = ancestorWith<CodeCell>(output, "outputArea");
  return {
    path: ancestorWith<NotebookPanel>(output, "context")?.context.path,
    cell: cell?.model.id,
    index: cell?.outputArea.widgets.findIndex((widget) => widget.contains(output)),
  };
}

function ancestorWith<Kind extends LuminoWidget>(
  start: LuminoWidget,
  key: keyof Kind,
): Kind | undefined {
  for (let widget = start.parent; widget; widget = widget.parent) {
    if (key in widget) return widget as Kind;
  }
  return undefined;
}

/** The id of the endpoint that serves a payload, which need not be a valid one. */
export function endpointOf(payload: unknown): string | undefined {
  const id = addressIn(payload)?.id;
  return typeof id === "string" ? id : undefined;
}

/** How many times the kernel had renewed the output when it made this payload. */
export function revisionOf(payload: unknown): number {
  return Number(addressIn(payload)?.revision ?? 0);
}

type Address = { id?: unknown; revision?: unknown } | undefined;

/** A network's endpoint is its stream. */
function addressIn(payload: unknown): Address {
  const fields = payload as { endpoint?: Address; stream?: Address } | undefined;
  return fields?.endpoint ?? fields?.stream;
}

export function showsEndpoint({ model }: NotebookPanel, endpointId: string): boolean {
  return [...(model?.cells ?? [])].some((cell) => {
    if (cell.type !== "code") return false;
    const { outputs } = cell as CodeCell["model"];
    const indices = Array.from({ length: outputs.length }, (_, index) => index);
    return indices.some((index) => endpointOf(outputs.get(index).data[MIME_TYPE]) === endpointId);
  });
}

interface SavedNotebook {
  readonly cells: { id?: string; outputs?: { data?: Record<string, unknown> }[] }[];
}

/** The payload at a place, as its notebook was last saved. */
export async function savedPayload(
  contents: Contents.IManager,
  place: OutputPlace,
): Promise<unknown> {
  if (place.path === undefined) return undefined;
  const file = await contents
    .get(place.path, { type: "notebook", content: true })
    .catch(() => undefined);
  const cell = (file?.content as SavedNotebook | undefined)?.cells.find(
    ({ id }) => id === place.cell,
  );
  return cell?.outputs?.at(place.index ?? 0)?.data?.[MIME_TYPE];
}
