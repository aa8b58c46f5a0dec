import { writeSync } from "node:fs";
import { ZmqServer } from "tslab/dist/jupyter";
import { createMessage, decode, encode, type Message } from "./wire";

interface Socket {
  sendHighWaterMark: number;
  sendTimeout: number;
  linger: number;
  bind(address: string): Promise<void>;
  send(frames: Uint8Array[]): Promise<void>;
}

/** The members of tslab's server that we build on. It declares them private, hence the exact pin. */
interface TslabServer {
  connInfo: { key: string; transport: string; ip: string };
  iopub: Socket;
  bindSocket(socket: Socket, port: number): Promise<void>;
  handleShellMessage(socket: Socket, ...frames: Buffer[]): void;
  init(): Promise<void>;
}

type TslabServerClass = new (handler: null, connectionFile: string) => TslabServer;

export interface Request extends Message {
  reply(content: object): void;
}

const LINGER_MS = 1000;
const Base: TslabServerClass = ZmqServer as unknown as TslabServerClass;

/** tslab's sockets and heartbeat, with sends that cannot be lost and requests handed to us. */
export class Server extends Base {
  constructor(
    connectionFile: string,
    private readonly onRequest: (request: Request) => void,
  ) {
    super(null, connectionFile);
  }

  publish(message: Message): void {
    this.send(this.iopub, { ...message, identities: [Buffer.from(message.header.msg_type)] });
  }

  override bindSocket(socket: Socket, port: number): Promise<void> {
    // With no limit and no wait, every send joins ZeroMQ's queue at once and in order. Its own
    // thread empties that queue, so output also flows while a cell keeps this one busy.
    socket.sendHighWaterMark = 0;
    socket.sendTimeout = 0;
    socket.linger = LINGER_MS;
    const { transport, ip } = this.connInfo;
    // tslab joins a socket file's name to its port with a colon, where Jupyter has a dash.
    return socket.bind(`${transport}://${ip}${transport === "ipc" ? "-" : ":"}${port}`);
  }

  override handleShellMessage(socket: Socket, ...frames: Buffer[]): void {
    const message = decode(frames, this.connInfo.key);
    if (!message) {
      log("Ignored a message that is malformed or wrongly signed.");
      return;
    }
    const reply = (content: object): void => {
      const type = message.header.msg_type.replace(/_request$/, "_reply");
      this.send(socket, createMessage(type, content, message));
    };
    // An interrupt drops pending microtasks, so users' code must not run among the receive loop's.
    setImmediate(() => this.onRequest({ ...message, reply }));
  }

  private send(socket: Socket, message: Message): void {
    socket.send(encode(message, this.connInfo.key)).catch((error: unknown) => {
      log(`Could not send ${message.header.msg_type}: ${String(error)}`);
    });
  }
}

/** Writes to Jupyter's log; `console` writes into a cell. */
export function log(text: string): void {
  writeSync(2, `fleetlens kernel: ${text}\n`);
}
