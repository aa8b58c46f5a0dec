import { Cells } from "./cells";
import { Comms } from "./comms";
import { ExecutionQueue } from "./execution";
import { failureOf } from "./failure";
import type { KernelHost } from "./host";
import { shielded } from "./interrupts";
import { kernelInfo, languageAnswers } from "./language";
import { log } from "./log";
import { Outputs } from "./outputs";
import type { Runner } from "./runner";
import { Server, type Request } from "./server";

// ZeroMQ's thread needs a moment to send the last reply.
const EXIT_DELAY_MS = 100;

/** Routes each of Jupyter's requests to the part that answers it. */
export class Kernel {
  readonly outputs: Outputs = new Outputs((message) => this.server.publish(message));
  private readonly comms = new Comms((...message) => this.outputs.publish(...message));
  private readonly cells = new Cells();
  private readonly server: Server;
  private readonly queue: ExecutionQueue;
  private readonly answers: Partial<Record<string, (content: object, request: Request) => object>>;

  readonly host: KernelHost = {
    display: (output) => this.outputs.display(output),
    currentCell: () => this.cells.current,
    interruption: () => this.runner.interruption(),
    openComm: (target, data) => this.comms.open(target, data),
    onCommOpen: (target, listener) => this.comms.onOpen(target, listener),
  };

  constructor(
    connectionFile: string,
    private readonly runner: Runner,
  ) {
    this.server = new Server(connectionFile, (request) => this.receive(request));
    this.queue = new ExecutionQueue(runner, this.outputs, this.cells);
    this.answers = {
      ...languageAnswers(runner),
      history_request: () => ({ status: "ok", history: [] }),
      comm_info_request: ({ target_name }: { target_name?: string }) => ({
        status: "ok",
        comms: this.comms.list(target_name),
      }),
      interrupt_request: (_, { isAnswered }) => {
        // By now another cell may be running than the one that was meant.
        if (!isAnswered) runner.interrupt();
        return { status: "ok" };
      },
      shutdown_request: ({ restart = false }: { restart?: boolean }) => {
        this.shutDown();
        return { status: "ok", restart };
      },
    };
  }

  listen(): Promise<void> {
    return this.server.listen(kernelInfo(this.runner.executor));
  }

  private receive(request: Request): void {
    const type = request.header.msg_type;
    if (type === "execute_request") {
      this.queue.add(request);
      return;
    }
    // A live view writes many times a second, which would keep the kernel's light blinking.
    if (type === "comm_msg" && request.metadata.quiet === true) {
      this.comms.receive(request);
      return;
    }
    const answer = this.answers[type];
    this.outputs.status("busy", request);
    try {
      if (answer) request.reply(shielded(() => answer(request.content, request)));
      else if (/^comm_(open|msg|close)$/.test(type)) this.comms.receive(request);
      else log(`Ignored a message of type ${type}.`);
    } catch (error) {
      request.reply({ status: "error", ...failureOf(error) });
    }
    this.outputs.status("idle", request);
  }

  private shutDown(): void {
    this.cells.discardAll();
    this.outputs.flush();
    // Timers and servers that cells started would keep the process alive.
    setTimeout(() => process.exit(0), EXIT_DELAY_MS);
  }
}
