import { checkArgument } from "../core/arguments";
import { FleetlensError } from "../core/error";
import { rule } from "../core/options";
import { drawPicture, toPng } from "../io/picture";
import { kernelHost, type KernelHost, type Output } from "../kernel/host";
import { explorerOf, MOST_OUTPUT_BYTES } from "../views/overview/overview";
import { parsePayload } from "../views/registry";
import { aView } from "../views/shared/validate";
import { MIME_TYPE, type Payload, type View } from "../views/shared/view";
import type { Explorer } from "../views/summary/explorer";
import type { SummaryPayload } from "../views/summary/kind";
import { querySchema, VIEW_METHOD } from "../views/summary/protocol";
import { isTabular } from "../views/table/source";
import { TABULAR } from "../views/table/table";
import { Endpoint } from "./endpoint";
import { presentTable } from "./table-output";

const showable = rule(
  `${aView.expected}, or a table's data: ${TABULAR}`,
  (value) => aView.accepts(value) || isTabular(value),
);

/**
 * Shows a view under the running cell. An array of rows, a DataFrame, a Series, a history or a
 * result is shown as a table.
 */
export async function show(shown: View | object): Promise<void> {
  const host = requireKernel("show");
  checkArgument("show", shown, showable);
  const view = shown as View;
  const payload = isTabular(shown) ? undefined : parsePayload(view.payload);
  if (!payload || payload.kind === "table") return void host.display({ data: presentTable(shown) });
  const explorer = explorerOf(view);
  if (explorer && isSummary(payload)) return showSummary(host, explorer, payload);
  const output = await toOutput(payload);
  // Only now is the size of the picture known.
  if (explorer && savedSize(output) > MOST_OUTPUT_BYTES) {
    return showSummary(host, explorer, explorer.summary());
  }
  host.display(output);
}

const isSummary = (payload: Payload): payload is SummaryPayload =>
  payload.kind === "overview-summary";

async function showSummary(
  host: KernelHost,
  explorer: Explorer,
  summary: SummaryPayload,
): Promise<void> {
  const endpoint = new Endpoint(host);
  endpoint.serve(VIEW_METHOD, querySchema, (query) => ({ value: explorer.answer(query) }));
  const served: SummaryPayload = { ...summary, endpoint: { id: endpoint.id } };
  host.display(await toOutput(served));
}

/** As a notebook file holds it. */
export function savedSize(output: Output): number {
  return Buffer.byteLength(JSON.stringify(output, null, 1));
}

/** `caller` is the function to name if there is no kernel. */
export function requireKernel(caller: string): KernelHost {
  const host = kernelHost();
  if (host) return host;
  throw new FleetlensError(
    `${caller} needs a notebook on the "TypeScript (fleetlens)" kernel: start one with \`fleetlens lab\`.`,
  );
}

/** The payload, with a picture and a sentence for readers that lack the extension. */
export async function toOutput(payload: Payload): Promise<Output> {
  const drawing = drawPicture(payload);
  return {
    data: {
      [MIME_TYPE]: payload,
      "image/png": (await toPng(drawing)).toString("base64"),
      "text/plain": drawing.description,
    },
  };
}
