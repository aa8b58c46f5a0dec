import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { ZmqServer } from "tslab/dist/jupyter";
import type { ControlData, ControlRequest } from "./control";
import { log } from "./log";
import { bind, type Connection, type Socket } from "./sockets";
import { createReply, decode, encode, type Message } from "./wire";

/** The members of tslab's server that we build on. It declares them private, hence the exact pin. */
interface TslabServer {
  connInfo: Connection;
  iopub: Socket;
  control: Socket;
  hb: Socket;
  bindSocket(socket: Socket, port: number): Promise<void>;
  handleShellMessage(socket: Socket, ...frames: Buffer[]): void;
  init(): Promise<void>;
}

type TslabServerClass = new (handler: null, connectionFile: string) => TslabServer;

export interface Request extends Message {
  reply(content: object): void;
  /** The control thread has replied, and stopped the running cell if that was asked. */
  readonly isAnswered?: boolean;
}

const CLOSING_MS = 3000;
const Base: TslabServerClass = ZmqServer as unknown as TslabServerClass;

/** tslab's sockets, with sends that cannot be lost and requests handed to us. */
export class Server extends Base {
  /** Requests that came before every socket was bound. Until then, a send would throw. */
  private early: Request[] | undefined = [];

  constructor(
    connectionFile: string,
    private readonly onRequest: (request: Request) => void,
  ) {
    super(null, connectionFile);
  }

  publish(message: Message): void {
    this.send(this.iopub, { ...message, identities: [Buffer.from(message.header.msg_type)] });
  }

  /** `kernelInfo` is what the control thread answers with while this one is busy. */
  async listen(kernelInfo: object): Promise<void> {
    await this.init();
    const ended = new Int32Array(new SharedArrayBuffer(4));
    const workerData: ControlData = { connection: this.connInfo, kernelInfo, ended };
    const control = new Worker(join(__dirname, "control.js"), { workerData });
    // ZeroMQ aborts the process if a thread is ended while it waits for a message.
    process.on("exit", () => {
      control.postMessage("close");
      Atomics.wait(ended, 0, 0, CLOSING_MS);
    });
    control.on("error", (error) => {
      log(`The control channel failed: ${String(error)}`);
      process.exit(2);
    });
    control.on("message", ({ message, isAnswered }: ControlRequest) => {
      const reply = (content: object): void => {
        if (!isAnswered) control.postMessage(createReply(message, content));
      };
      this.pass({ ...message, reply, isAnswered });
    });
    const { early = [] } = this;
    this.early = undefined;
    for (const request of early) this.pass(request);
  }

  override async bindSocket(socket: Socket, port: number): Promise<void> {
    // These two ports are the control thread's.
    if (socket !== this.control && socket !== this.hb) await bind(socket, this.connInfo, port);
  }

  override handleShellMessage(socket: Socket, ...frames: Buffer[]): void {
    const message = decode(frames, this.connInfo.key);
    if (!message) {
      log("Ignored a message that is malformed or wrongly signed.");
      return;
    }
    const reply = (content: object): void => this.send(socket, createReply(message, content));
    this.pass({ ...message, reply });
  }

  private pass(request: Request): void {
    if (this.early) this.early.push(request);
    // An interrupt drops pending microtasks, so users' code must not run among the receive loop's.
    else setImmediate(() => this.onRequest(request));
  }

  private send(socket: Socket, message: Message): void {
    socket.send(encode(message, this.connInfo.key)).catch((error: unknown) => {
      log(`Could not send ${message.header.msg_type}: ${String(error)}`);
    });
  }
}
