/** What we use of Jupyter's connection file. */
export interface Connection {
  readonly key: string;
  readonly transport: string;
  readonly ip: string;
  readonly control_port: number;
  readonly hb_port: number;
}

/** What we use of a socket of ZeroMQ, which comes with tslab. */
export interface Socket extends AsyncIterable<Buffer[]> {
  sendHighWaterMark: number;
  sendTimeout: number;
  linger: number;
  bind(address: string): Promise<void>;
  send(frames: Uint8Array[]): Promise<void>;
  close(): void;
}

const LINGER_MS = 1000;

export function bind(socket: Socket, { transport, ip }: Connection, port: number): Promise<void> {
  // With no limit and no wait, every send joins ZeroMQ's queue at once and in order. Its own
  // thread empties that queue, so output also flows while a cell keeps this one busy.
  socket.sendHighWaterMark = 0;
  socket.sendTimeout = 0;
  socket.linger = LINGER_MS;
  // tslab joins a socket file's name to its port with a colon, where Jupyter has a dash.
  return socket.bind(`${transport}://${ip}${transport === "ipc" ? "-" : ":"}${port}`);
}
