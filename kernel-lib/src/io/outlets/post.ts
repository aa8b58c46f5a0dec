import { FleetlensError } from "../../core/error";
import { explainStatus, requestText, type Request } from "../http/request";

const TIMEOUT_SECONDS = 15;

/** The text of a good answer. That of a bad one is dropped, since it may repeat the address. */
export async function call(
  url: URL,
  options: Pick<Request, "json" | "method" | "headers">,
): Promise<string> {
  const name = url.origin;
  const limits = { timeoutSeconds: TIMEOUT_SECONDS, mostMegabytes: 50 };
  const remedyForLate = "Check the server.";
  const { status, text } = await requestText(url, { ...options, ...limits, name, remedyForLate });
  if (status >= 300) throw new FleetlensError(explainStatus(status), { file: name });
  return text;
}
