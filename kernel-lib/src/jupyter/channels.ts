import { createRequire } from "node:module";
import type { Socket } from "../kernel/sockets";
import { createMessage, decode, encode, type Header, type Message } from "../kernel/wire";
import { addressOf, type ConnectionFile } from "./connection";

interface ClientSocket extends Socket {
  connect(address: string): void;
  subscribe(): void;
  receive(): Promise<Buffer[]>;
}

type Listener = (message: Message) => void;
type ZeroMq = Record<"Dealer" | "Subscriber", new (options: object) => ClientSocket>;

// We connect before the kernel listens, and ZeroMQ would try again only every 100 ms. With no
// high-water mark, no output is dropped however fast it comes.
const OPTIONS = { reconnectInterval: 10, receiveHighWaterMark: 0, linger: 0 };

const parentId = ({ parent }: Message): string | undefined => (parent as Partial<Header>).msg_id;

/** The client's side of Jupyter's protocol. If the kernel ends, its promises stay pending. */
export class Channels {
  private readonly sockets: Record<"shell" | "control" | "heartbeat" | "iopub", ClientSocket>;
  private readonly replyListeners = new Map<string | undefined, Listener>();
  private onBroadcast: Listener | undefined;

  constructor(private readonly connection: ConnectionFile) {
    const { Dealer, Subscriber } = createRequire(require.resolve("tslab"))("zeromq") as ZeroMq;
    const open = (Kind: typeof Dealer, port: number): ClientSocket => {
      const socket = new Kind(OPTIONS);
      socket.connect(addressOf(connection, port));
      return socket;
    };
    this.sockets = {
      shell: open(Dealer, connection.shell_port),
      control: open(Dealer, connection.control_port),
      heartbeat: open(Dealer, connection.hb_port),
      iopub: open(Subscriber, connection.iopub_port),
    };
    const { shell, control, iopub } = this.sockets;
    iopub.subscribe();
    void this.listen(iopub, (message) => this.onBroadcast?.(message));
    for (const socket of [shell, control]) {
      void this.listen(socket, (reply) => this.replyListeners.get(parentId(reply))?.(reply));
    }
  }

  /** Waits until every channel has answered, and returns what the kernel says of itself. */
  async greet(): Promise<object> {
    const { shell, control, heartbeat } = this.sockets;
    const ask = (socket: Socket): Promise<object> =>
      this.request(socket, createMessage("kernel_info_request", {}));
    // What is broadcast before the subscription arrives is lost. Each request causes a broadcast.
    const subscription = { isHeard: false };
    this.onBroadcast = () => (subscription.isHeard = true);
    while (!subscription.isHeard) await ask(shell);
    await heartbeat.send([Buffer.from("ping")]);
    await heartbeat.receive();
    return ask(control);
  }

  /** Gives the reply, once `onOutput` has had everything that was broadcast for this code. */
  async execute(code: string, onOutput: Listener): Promise<object> {
    const request = createMessage("execute_request", {
      code,
      silent: false,
      store_history: true,
      user_expressions: {},
      allow_stdin: false,
      // No request waits behind this one.
      stop_on_error: false,
    });
    const idle = new Promise<void>((resolve) => {
      this.onBroadcast = (message) => {
        if (parentId(message) !== request.header.msg_id) return;
        const { execution_state }: { execution_state?: string } = message.content;
        if (execution_state === "idle") {
          this.onBroadcast = undefined;
          resolve();
        } else onOutput(message);
      };
    });
    const [reply] = await Promise.all([this.request(this.sockets.shell, request), idle]);
    return reply;
  }

  askToShutDown(): Promise<void> {
    const request = createMessage("shutdown_request", { restart: false });
    return this.sockets.control.send(encode(request, this.connection.key));
  }

  close(): void {
    for (const socket of Object.values(this.sockets)) socket.close();
  }

  private async request(socket: Socket, message: Message): Promise<object> {
    const { msg_id } = message.header;
    const reply = new Promise<Message>((resolve) => this.replyListeners.set(msg_id, resolve));
    await socket.send(encode(message, this.connection.key));
    const { content } = await reply;
    this.replyListeners.delete(msg_id);
    return content;
  }

  private async listen(socket: Socket, listener: Listener): Promise<void> {
    for await (const frames of socket) {
      const message = decode(frames, this.connection.key);
      if (message) listener(message);
    }
  }
}
