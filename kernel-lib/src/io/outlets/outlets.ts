import { FleetlensError, messageOf } from "../../core/error";
import { aFunction, checkValues, rule, theOption } from "../../core/options";
import { NO_NEWS, owed, type Item, type News, type Outboxes } from "../../core/telling/news";
import { resolvePath } from "../files/files";
import { aPathToWrite, writeWhole } from "../files/write";
import { alertmanagerAt, type Api } from "./alertmanager";
import { aStateFile } from "./state-file";
import { sendToChat, webhookUrl, type WebhookOptions } from "./webhook";

export interface OutletOptions<Standing> extends WebhookOptions {
  /** The file that remembers what was told. The webhook and Alertmanager need it. */
  readonly state?: string;
  /** Its address, such as "http://localhost:9093". */
  readonly alertmanager?: string;
  /** A file for node_exporter's textfile collector, which is replaced in one step. */
  readonly textfile?: string;
  /** An outlet of your own. If it throws, it is given the same news again on the next run. */
  readonly print?: (standing: Standing) => void | Promise<void>;
}

export interface Delivery {
  /** For each outlet that failed, why. It is tried again on the next run. */
  readonly undelivered: readonly string[];
}

/** How things stand after a run, of which the events and the new notes are news. */
interface WithNews<Event> {
  readonly events: readonly Event[];
  readonly newNotes: readonly string[];
}

/** What a run with a state has to tell, and how it reads in a chat and in Alertmanager. */
export interface Bulletin<Event, Standing> {
  readonly standing: Standing;
  /** The new notes that a chat hears too. */
  readonly urgentNotes: readonly string[];
  /** What is open and was news before, for an outlet that is new. */
  readonly backlog: News<Event>;
  readonly title: string;
  readonly itemsOf: (events: readonly Event[]) => Item<Event>[];
  readonly toAlertmanager: (api: Api) => Promise<void>;
}

const RULES = {
  state: aStateFile,
  // Their values are never quoted back, since a URL may be a secret.
  webhook: rule("a URL", (value) => typeof value === "string"),
  webhookFile: rule("a path", (value) => typeof value === "string"),
  alertmanager: rule("a URL", (value) => typeof value === "string"),
  textfile: aPathToWrite("a path"),
  print: aFunction,
};

export const OUTLET_OPTIONS: readonly string[] = Object.keys(RULES);

/** The outlets of one run. They are checked when it is made, and one that fails holds up no other. */
export class Outlets<Event, Standing extends WithNews<Event>> {
  private readonly webhook?: URL;
  private readonly api?: Api;
  private readonly undelivered: string[] = [];

  constructor(
    private readonly options: OutletOptions<Standing>,
    private readonly prometheusText: (standing: Standing) => string,
  ) {
    checkValues(options, RULES);
    const { state: file, textfile, alertmanager } = options;
    const outlet = (["webhook", "webhookFile", "alertmanager"] as const).find(
      (name) => options[name],
    );
    if (file === undefined && outlet) {
      const cause = `Give ${theOption("state")} with ${theOption(outlet)}, so that nothing is sent twice.`;
      throw new FleetlensError(cause);
    }
    if (file && textfile && resolvePath(file) === resolvePath(textfile)) {
      const cause = `The text file would replace the state. Give ${theOption("textfile")} a file of its own.`;
      throw new FleetlensError(cause, { file });
    }
    this.webhook = file === undefined ? undefined : webhookUrl(options);
    this.api = alertmanager === undefined ? undefined : alertmanagerAt(alertmanager);
  }

  /** For a run with no state, which has no news to keep. */
  async show(standing: Standing): Promise<Standing & Delivery> {
    await this.writeTextfile(standing);
    await this.options.print?.(standing);
    return { ...standing, undelivered: this.undelivered };
  }

  /** Tells each outlet what it has not been told. `save` stores the state that holds `boxes`. */
  async tell(
    bulletin: Bulletin<Event, Standing>,
    boxes: Outboxes<Event>,
    save: () => void,
  ): Promise<Standing & Delivery> {
    const { webhook, api, undelivered } = this;
    const { print } = this.options;
    const { standing, urgentNotes, backlog, title, itemsOf } = bulletin;
    const { events, newNotes } = standing;
    // An outlet that this run was not given keeps its news for the run that has it.
    if (print || boxes.output)
      boxes.output = owed(boxes.output, { events, notes: newNotes }, backlog);
    if (webhook || boxes.webhook)
      boxes.webhook = owed(boxes.webhook, { events, notes: urgentNotes }, backlog);
    // News is stored as owed before it is sent, so a kill can repeat a message but not lose one.
    save();

    await this.writeTextfile(standing);
    if (webhook) {
      const { events: unsent, notes } = boxes.webhook ?? NO_NEWS;
      await this.deliver("the webhook", () =>
        sendToChat(webhook, title, { notes, items: itemsOf(unsent) }, (rest) => {
          boxes.webhook = rest;
          save();
        }),
      );
    }
    if (api) await this.deliver("Alertmanager", () => bulletin.toAlertmanager(api));
    if (!print) return { ...standing, undelivered };
    const due = boxes.output ?? NO_NEWS;
    const printed = { ...standing, events: due.events, newNotes: due.notes };
    await this.deliver("the output", async () => {
      await print(printed);
      boxes.output = NO_NEWS;
    });
    return { ...printed, undelivered };
  }

  private async writeTextfile(standing: Standing): Promise<void> {
    const { textfile } = this.options;
    if (!textfile) return;
    await this.deliver("the text file", () => writeWhole(textfile, this.prometheusText(standing)));
  }

  private async deliver(name: string, send: () => void | Promise<void>): Promise<void> {
    try {
      await send();
    } catch (error) {
      if (!(error instanceof FleetlensError)) throw error;
      this.undelivered.push(`Not delivered to ${name}. ${messageOf(error)}`);
    }
  }
}
