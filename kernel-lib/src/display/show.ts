import { kernelHost, type KernelHost, type Output } from "../kernel/host";
import { FleetlensError } from "../support/error";
import { parsePayload } from "../views/parse-payload";
import { MIME_TYPE, type Payload, type View } from "../views/payload";
import { drawStill } from "../views/still";
import { LIGHT_THEME } from "../views/theme";
import { PICTURE_FONT, rasterToUrl, toPng } from "./picture";

const PICTURE_WIDTH = 900;

/** Shows a view under the running cell. */
export async function show(view: View): Promise<void> {
  requireKernel("show").display(await toOutput(payloadOf(view)));
}

/** `caller` is the function to name if there is no kernel. */
export function requireKernel(caller: string): KernelHost {
  const host = kernelHost();
  if (host) return host;
  throw new FleetlensError(
    `${caller} needs a notebook on the "TypeScript (fleetlens)" kernel: start one with \`fleetlens lab\`.`,
  );
}

function payloadOf(view: Partial<View> | undefined): Payload {
  if (view?.payload) return parsePayload(view.payload);
  throw new FleetlensError("show takes a view, as in show(overview(result)).");
}

/** The payload, with a picture and a sentence for readers that lack the extension. */
export async function toOutput(payload: Payload): Promise<Output> {
  const drawing = drawStill(payload, {
    width: PICTURE_WIDTH,
    theme: { ...LIGHT_THEME, font: PICTURE_FONT },
    rasterToUrl,
  });
  return {
    data: {
      [MIME_TYPE]: payload,
      "image/png": (await toPng(drawing)).toString("base64"),
      "text/plain": drawing.description,
    },
  };
}
