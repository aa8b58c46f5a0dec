import { FleetlensError } from "../../core/error";
import { explainStatus, requestText, type Request } from "../http/request";

const TIMEOUT_SECONDS = 15;

/** The text of a good answer. An error has neither the address, which may be a secret, nor the answer. */
export async function call(
  url: URL,
  options: Pick<Request, "json" | "method" | "headers">,
): Promise<string> {
  const limits = { timeoutSeconds: TIMEOUT_SECONDS, mostMegabytes: 50 };
  const remedyForLate = "Check the server.";
  const { status, text } = await requestText(url, { ...options, ...limits, remedyForLate });
  if (status >= 300) throw new FleetlensError(explainStatus(status));
  return text;
}
