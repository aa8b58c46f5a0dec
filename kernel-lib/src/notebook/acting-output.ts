import type { GenericSchema } from "valibot";
import { FleetlensError, messageOf } from "../core/error";
import { resolvePath } from "../io/files/files";
import { isUrl } from "../io/http/urls";
import type { KernelHost } from "../kernel/host";
import type { EndpointAddress, Payload } from "../views/shared/view";
import { Endpoint } from "./endpoint";
import { SavedOutput } from "./saved-output";

interface Acting<Action> {
  readonly payload: (address: EndpointAddress) => Payload;
  readonly method: string;
  /** Tells the other views of the output to ask again. */
  readonly notice: string;
  readonly schema: GenericSchema<unknown, Action>;
  /** An answer has notes if, and only if, something has changed. */
  readonly act: (action: Action) => Promise<{ readonly notes: readonly string[] }>;
  /** Adds any other methods, before a view can ask for them. */
  readonly serve?: (endpoint: Endpoint) => void;
}

/** Shows an output whose views act on files through the kernel, and renews it as they do. */
export async function showActing<Action>(host: KernelHost, acting: Acting<Action>): Promise<void> {
  const endpoint = new Endpoint(host);
  const output = new SavedOutput(endpoint, acting.payload);
  let queue: Promise<unknown> = Promise.resolve();
  endpoint.serve(acting.method, acting.schema, async (action) => {
    // One action at a time, whichever view it comes from.
    const turn = queue.then(() => acting.act(action));
    queue = turn.catch(messageOf);
    const answer = await turn;
    if (answer.notes.length > 0) {
      endpoint.notify(acting.notice, null);
      // After the answer has left, as the picture takes a while.
      setImmediate(() => {
        output.invalidate();
        void output.flush();
      });
    }
    return { value: answer };
  });
  acting.serve?.(endpoint);
  await output.show(host).catch((error: unknown) => {
    endpoint.close("It could not be shown.");
    throw error;
  });
}

/** Absolute, so that a later change of folder cannot redirect the writes. */
export function fileToWrite(caller: string, option: string, given: string): string {
  if (!isUrl(given)) return resolvePath(given);
  throw new FleetlensError(`${caller} cannot write to a URL. Give ${option} the path of a file.`);
}
