import { randomUUID } from "node:crypto";
import { commTarget } from "../../kernel-lib/src/views/shared/channel";
import { ChannelConnection } from "../../lab-extension/src/widgets/shared/connection";
import type { Received, TestKernel } from "../support/kernel";

/** The page's own connection to an endpoint, over a comm of a real kernel. */
export function connectPage(kernel: TestKernel, endpoint: string) {
  const comm_id = randomUUID();
  const delivered = new Set<Received>();
  const connection = new ChannelConnection({
    send: (data) => void kernel.send("comm_msg", { comm_id, data }),
    close: () => void kernel.send("comm_close", { comm_id }),
  });
  kernel.send("comm_open", { comm_id, target_name: commTarget(endpoint), data: {} });

  const isNew = (message: Received) =>
    message.type === "comm_msg" && message.content.comm_id === comm_id && !delivered.has(message);

  return async function request(method: string, params: unknown) {
    const timer = setInterval(() => {
      for (const message of kernel.received.filter(isNew)) {
        delivered.add(message);
        connection.receive(message.content.data, message.buffers);
      }
    }, 20);
    const { value } = await connection.request(method, params).finally(() => clearInterval(timer));
    return value;
  };
}
