import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type AddressInfo } from "node:net";
import path from "node:path";
import type { Connection } from "../kernel/sockets";

/** The content of Jupyter's connection file. */
export interface ConnectionFile extends Connection {
  readonly signature_scheme: string;
  readonly shell_port: number;
  readonly iopub_port: number;
  readonly stdin_port: number;
}

const PORTS = [1, 2, 3, 4, 5];
/** On macOS. Linux allows 107. */
const LONGEST_SOCKET_PATH = 103;

/**
 * Socket files in the private `folder`, which no other user can listen to and no other program can
 * take first. Where there can be none, ports of the loopback interface.
 */
export async function chooseConnection(folder: string): Promise<ConnectionFile> {
  const stem = path.resolve(folder, "port");
  const hasFiles =
    process.platform !== "win32" && Buffer.byteLength(`${stem}-1`) <= LONGEST_SOCKET_PATH;
  const [transport, ip] = hasFiles ? ["ipc", stem] : ["tcp", "127.0.0.1"];
  const [shell_port, iopub_port, stdin_port, control_port, hb_port] = hasFiles
    ? PORTS
    : await freePorts(ip);
  const ports = { shell_port, iopub_port, stdin_port, control_port, hb_port };
  return { transport, ip, ...ports, key: randomUUID(), signature_scheme: "hmac-sha256" };
}

async function freePorts(ip: string): Promise<number[]> {
  const servers = PORTS.map(() => createServer().listen(0, ip));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

export function addressOf({ transport, ip }: Connection, port: number): string {
  return `${transport}://${ip}${transport === "ipc" ? "-" : ":"}${port}`;
}
