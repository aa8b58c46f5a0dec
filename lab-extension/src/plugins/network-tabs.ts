import type { ILayoutRestorer, JupyterFrontEnd } from "@jupyterlab/application";
import { MainAreaWidget, WidgetTracker } from "@jupyterlab/apputils";
import { PathExt } from "@jupyterlab/coreutils";
import { FleetlensError, MIME_TYPE, OUTPUT_METHOD } from "../../../kernel-lib/src/browser";
import { networkIcon } from "./icons";
import type { KernelLines } from "./kernel-lines";
import { endpointOf, savedPayload, type OutputPlace } from "./output-place";
import { PayloadHost } from "./payload-host";
import { showTab } from "./show-tab";

const RESTORE = "fleetlens:open-network-tab";

/** All that a reload keeps of a tab. A payload is too large for the workspace. */
export type TabAddress = OutputPlace & { kernel?: string; endpoint?: string; title?: string };

type Tab = MainAreaWidget<PayloadHost>;

/** Outputs shown in tabs of their own. */
export class NetworkTabs {
  private readonly tracker = new WidgetTracker<Tab>({
    namespace: "fleetlens-network-tab",
  });
  private readonly addresses = new WeakMap<Tab, TabAddress>();

  constructor(
    private readonly app: JupyterFrontEnd,
    private readonly lines: KernelLines,
    restorer: ILayoutRestorer | null,
  ) {
    app.commands.addCommand(RESTORE, {
      label: "Open a Network Output in a Tab",
      describedBy: { args: { type: "object" } },
      execute: (address) => this.open(address),
    });
    void restorer?.restore(this.tracker, {
      command: RESTORE,
      args: (tab) => this.addresses.get(tab) ?? {},
      name: (tab) => nameOf(this.addresses.get(tab)),
    });
  }

  /** Without `payload`, it comes from the stream or else from the saved notebook. */
  async open(address: TabAddress, payload?: unknown): Promise<void> {
    let tab = this.tracker.find((other) => nameOf(this.addresses.get(other)) === nameOf(address));
    if (!tab) {
      tab = new MainAreaWidget({ content: new PayloadHost() });
      tab.content.addClass("fl-tab");
      tab.content.title.icon = networkIcon;
    }
    tab.content.title.label =
      address.title ?? `Network of ${PathExt.basename(address.path ?? "an output")}`;
    this.addresses.set(tab, address);
    showTab(this.app, tab);
    await (this.tracker.has(tab) ? this.tracker.save(tab) : this.tracker.add(tab));
    void this.fill(tab.content, address, payload);
  }

  private async fill(host: PayloadHost, address: TabAddress, given: unknown): Promise<void> {
    const payload =
      given ??
      (await this.livePayload(address)) ??
      (await savedPayload(this.app.serviceManager.contents, address));
    if (payload === undefined) {
      const message = "This tab's output is not in a saved notebook. Open it again from its cell.";
      await host.present(() => Promise.reject(new FleetlensError(message)));
      return;
    }
    const widget = await host.showPayload(payload);
    const endpointId = endpointOf(payload);
    if (!widget || endpointId === undefined) return;
    host.connect(widget, await this.lines.connect(address.kernel, endpointId));
  }

  private async livePayload({ kernel, endpoint }: TabAddress): Promise<unknown> {
    const connection =
      endpoint === undefined ? undefined : await this.lines.connect(kernel, endpoint);
    const output = await connection?.request(OUTPUT_METHOD).catch(() => undefined);
    connection?.close();
    return (output?.value as Record<string, unknown> | undefined)?.[MIME_TYPE];
  }
}

/** One tab per place, so that the next run of a cell takes over the tab of the last. */
function nameOf({ path, cell, index, endpoint }: TabAddress = {}): string {
  return encodeURIComponent(path === undefined ? (endpoint ?? "") : [path, cell, index].join(" "));
}
