import type { Message } from "../kernel/wire";

type Fields = Record<string, unknown>;

/** What a notebook keeps of each kind of output. */
const KEPT: Partial<Record<string, readonly string[]>> = {
  stream: ["name", "text"],
  display_data: ["data", "metadata"],
  execute_result: ["data", "metadata", "execution_count"],
  error: ["ename", "evalue", "traceback"],
};

/** Turns what the kernel broadcasts into the cells' outputs, as nbconvert does. */
export class Recorder {
  private readonly displays = new Map<string, Fields[]>();

  /** Returns the listener that fills a cell's `outputs`. A later cell may still update them. */
  into(outputs: Fields[]): (message: Message) => void {
    let isStale = false;
    return ({ header: { msg_type: type }, content }) => {
      const fields = content as Fields & { transient?: { display_id?: string } | null };
      const id = fields.transient?.display_id;
      const shown = id ? (this.displays.get(id) ?? []) : [];
      for (const output of shown) {
        Object.assign(output, { data: fields.data, metadata: fields.metadata });
      }
      if (type === "clear_output") {
        if (fields.wait) isStale = true;
        else outputs.length = 0;
      }
      const kept = KEPT[type]?.map((name): [string, unknown] => [name, fields[name]]);
      if (!kept) return;
      if (isStale) outputs.length = 0;
      isStale = false;
      const output = { output_type: type, ...Object.fromEntries(kept) };
      outputs.push(output);
      if (id) this.displays.set(id, [...shown, output]);
    };
  }
}
