import { Cells } from "../../kernel-lib/src/kernel/cells";
import { Comms } from "../../kernel-lib/src/kernel/comms";
import { provideKernelHost, type Output } from "../../kernel-lib/src/kernel/host";
import { commTarget, type KernelMessage } from "../../kernel-lib/src/views/shared/channel";
import {
  ChannelConnection,
  ENDPOINT_GONE,
} from "../../lab-extension/src/widgets/shared/connection";

/** The kernel's comms and cells, wired to the page's connections in this process with no sockets. */
export function loopbackKernel() {
  const connections = new Map<string, ChannelConnection>();
  const outputs: Output[] = [];
  const cells = new Cells();
  const comms = new Comms((type, content, buffers = []) => {
    const { comm_id, data }: { comm_id: string; data: KernelMessage } = JSON.parse(
      JSON.stringify(content),
    );
    setImmediate(() => {
      if (type === "comm_close") connections.get(comm_id)?.close(ENDPOINT_GONE);
      else connections.get(comm_id)?.receive(data, buffers);
    });
  });
  const host = {
    display(output: Output) {
      const index = outputs.push(output) - 1;
      return { update: (next: Output) => void (outputs[index] = next) };
    },
    currentCell: () => cells.current,
    openComm: comms.open.bind(comms),
    onCommOpen: comms.onOpen.bind(comms),
  };
  provideKernelHost(host);
  const runCell = () => cells.begin({ cellId: "the cell" });
  runCell();

  function connect(endpointId: string) {
    const comm_id = String(connections.size);
    const send = (msg_type: string, content: object) => {
      const message = { header: { msg_type }, content: { comm_id, ...content }, buffers: [] };
      setImmediate(() => comms.receive(JSON.parse(JSON.stringify(message))));
    };
    const connection = new ChannelConnection({
      send: (data) => send("comm_msg", { data }),
      close: () => send("comm_close", {}),
    });
    connections.set(comm_id, connection);
    send("comm_open", { target_name: commTarget(endpointId) });
    return connection;
  }
  return { host, outputs, runCell, connect };
}
