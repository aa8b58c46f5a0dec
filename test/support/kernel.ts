import { spawn } from "node:child_process";
import { createHmac, randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Dealer, Subscriber } from "zeromq";

export const packageRoot = resolve(__dirname, "../..");

export interface Received {
  type: string;
  parentId: string;
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- its shape depends on the type
  content: any;
  buffers: Buffer[];
}

interface SendOptions {
  metadata?: object;
  buffers?: Uint8Array[];
  channel?: "shell" | "control";
  key?: string;
}

export type TestKernel = Awaited<ReturnType<typeof startKernel>>;

/**
 * The built kernel as a process in a new folder, and a Jupyter client that shares no code with it.
 * A `launcher` is a command that runs it on another network, where socket files still reach it.
 */
export async function startKernel({
  root = packageRoot,
  within = tmpdir(),
  env = {},
  launcher = [] as string[],
} = {}) {
  mkdirSync(within, { recursive: true });
  const folder = mkdtempSync(join(within, "fleetlens notebook "));
  // Socket files, since a free port may be taken by another test before the kernel binds it.
  const socketFolder = mkdtempSync(join(tmpdir(), "fleetlens-ipc-"));
  const ip = join(socketFolder, "port");
  const ports = { shell_port: 1, control_port: 2, iopub_port: 3, stdin_port: 4, hb_port: 5 };
  const key = randomUUID();
  const file = join(folder, "connection.json");
  writeFileSync(file, JSON.stringify({ transport: "ipc", ip, key, ...ports }));
  const [program, ...args] = [...launcher, process.execPath];
  const child = spawn(program, [...args, join(root, "kernel-lib/dist/kernel/main.js"), file], {
    cwd: folder,
    env: { ...process.env, JPY_PARENT_PID: String(process.pid), ...env },
    stdio: ["ignore", "inherit", "inherit"],
  });
  const exited = once(child, "exit");

  const received: Received[] = [];
  const sockets = {
    shell: new Dealer({ linger: 0, sendTimeout: 0 }),
    control: new Dealer({ linger: 0, sendTimeout: 0 }),
    iopub: new Subscriber({ linger: 0 }),
  };
  sockets.iopub.subscribe();
  for (const [name, socket] of Object.entries(sockets)) {
    const port = ports[`${name}_port` as keyof typeof ports];
    socket.connect(`ipc://${ip}-${port}`);
    void (async () => {
      for await (const frames of socket) received.push(parse(frames, key));
    })();
  }

  function send(type: string, content: object, options: SendOptions = {}) {
    const header = { msg_id: randomUUID(), msg_type: type, session: "test", version: "5.3" };
    const parts = [header, {}, options.metadata ?? {}, content].map((part) => JSON.stringify(part));
    const frames = ["<IDS|MSG>", sign(parts, options.key ?? key), ...parts];
    void sockets[options.channel ?? "shell"].send([...frames, ...(options.buffers ?? [])]);
    return header.msg_id;
  }

  const until = (matches: (message: Received) => boolean) =>
    waitUntil(() => received.find(matches));

  /** Everything that a request brought about, once the kernel is done with it. */
  async function finished(id: string) {
    const reply = await until(({ parentId, type }) => parentId === id && type.endsWith("_reply"));
    await until(({ parentId, content }) => parentId === id && content.execution_state === "idle");
    const messages = received.filter((message) => message.parentId === id && message !== reply);
    const contents = (type: string) =>
      messages.filter((message) => message.type === type).map(({ content }) => content);
    return {
      replyType: reply.type,
      reply: reply.content,
      messages,
      contents,
      text: contents("stream").reduce((text, stream) => text + stream.text, ""),
      result: contents("execute_result").at(0)?.data["text/plain"],
    };
  }

  const request = (type: string, content: object = {}, options?: SendOptions) =>
    finished(send(type, content, options));
  const run = (code: string, metadata?: object) =>
    request("execute_request", { code }, { metadata });

  /** The text of a cell's last expression. Throws if the cell fails. */
  async function evaluate(code: string, metadata?: object) {
    const { reply, result } = await run(code, metadata);
    if (reply.status !== "ok") throw new Error(reply.traceback.join("\n"));
    return result;
  }

  async function stop() {
    child.kill("SIGKILL");
    await exited;
    for (const socket of Object.values(sockets)) socket.close();
    for (const one of [folder, socketFolder]) rmSync(one, { recursive: true, force: true });
  }

  // A subscription takes effect some time after it is made, so ask until a broadcast arrives.
  const ask = () => send("kernel_info_request", {});
  const asking = setInterval(ask, 200);
  ask();
  await waitUntil(
    () => child.exitCode !== null || received.some(({ type }) => type === "status"),
  ).finally(() => clearInterval(asking));
  if (child.exitCode !== null) throw new Error("The kernel did not start.");
  const heartbeat = `ipc://${ip}-${ports.hb_port}`;
  return {
    folder,
    heartbeat,
    child,
    exited,
    received,
    send,
    until,
    finished,
    request,
    run,
    evaluate,
    stop,
  };
}

/** Vitest has the like, but the benchmarks run without it. */
async function waitUntil<T>(find: () => T | undefined): Promise<T> {
  for (const end = performance.now() + 60_000; performance.now() < end; await sleep(5)) {
    const found = find();
    if (found) return found;
  }
  throw new Error("The kernel did not answer in a minute.");
}

function sign(parts: (string | Buffer)[], key: string) {
  return parts.reduce((hmac, part) => hmac.update(part), createHmac("sha256", key)).digest("hex");
}

function parse(frames: Buffer[], key: string): Received {
  const [signature, ...rest] = frames.slice(frames.findIndex((f) => `${f}` === "<IDS|MSG>") + 1);
  const parts = rest.slice(0, 4);
  if (`${signature}` !== sign(parts, key)) throw new Error("The kernel's signature is wrong.");
  const [header, parent, , content] = parts.map((part) => JSON.parse(`${part}`));
  return { type: header.msg_type, parentId: parent.msg_id, content, buffers: rest.slice(4) };
}
