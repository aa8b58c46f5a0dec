// A worker thread, so that the heartbeat and the control channel answer while a cell computes.
import { createRequire } from "node:module";
import { parentPort, workerData } from "node:worker_threads";
import { log } from "./log";
import { bind, type Connection, type Socket } from "./sockets";
import { createReply, decode, encode, type Message } from "./wire";

export interface ControlData {
  readonly connection: Connection;
  readonly kernelInfo: object;
  /** One number in shared memory, which turns 1 when this thread has ended. */
  readonly ended: Int32Array;
}

/** Every request goes on to the main thread, which publishes the status and does the rest. */
export interface ControlRequest {
  readonly message: Message;
  readonly isAnswered: boolean;
}

const { connection, kernelInfo, ended } = workerData as ControlData;
const { Router } = createRequire(require.resolve("tslab"))("zeromq") as {
  Router: new () => Socket;
};
const [heartbeat, control] = [new Router(), new Router()];

/** The watchdog takes the signal. On Windows it would end the process. */
function stopCell(): boolean {
  return process.platform !== "win32" && process.kill(process.pid, "SIGINT");
}

/** Undefined for what only the main thread can answer. */
function answer({ header, content }: Message): object | undefined {
  switch (header.msg_type) {
    case "kernel_info_request":
      return kernelInfo;
    case "interrupt_request":
      return stopCell() ? { status: "ok" } : undefined;
    case "shutdown_request":
      stopCell();
      return { status: "ok", restart: (content as { restart?: boolean }).restart ?? false };
    default:
      return undefined;
  }
}

function send(reply: Message): void {
  void control.send(encode(reply, connection.key));
}

async function echoHeartbeat(): Promise<void> {
  await bind(heartbeat, connection, connection.hb_port);
  for await (const frames of heartbeat) await heartbeat.send(frames);
}

async function serveControl(): Promise<void> {
  await bind(control, connection, connection.control_port);
  for await (const frames of control) {
    const message = decode(frames, connection.key);
    if (!message) {
      log("Ignored a control message that is malformed or wrongly signed.");
      continue;
    }
    const content = answer(message);
    if (content) send(createReply(message, content));
    parentPort?.postMessage({ message, isAnswered: !!content } satisfies ControlRequest);
  }
}

function close(): void {
  heartbeat.close();
  control.close();
  parentPort?.close();
}

parentPort?.on("message", (order: Message | "close") =>
  order === "close" ? close() : send(order),
);
process.on("exit", () => {
  Atomics.store(ended, 0, 1);
  Atomics.notify(ended, 0);
});
void echoHeartbeat();
void serveControl();
