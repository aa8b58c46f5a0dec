import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { FleetlensError } from "../../core/error";
import { countOf } from "../../core/format";
import { chatMessage, type ChatNews } from "../../core/telling/chat";
import type { News } from "../../core/telling/news";
import { resolvePath } from "../files/files";
import { call } from "./post";

export interface WebhookOptions {
  /** A Slack or Mattermost incoming webhook. A notebook would keep this secret, so prefer the others. */
  readonly webhook?: string;
  /** A file that holds that URL. Without either, it is taken from FLEETLENS_WEBHOOK_URL. */
  readonly webhookFile?: string;
}

const MOST_MESSAGES = 10;
/** Slack takes a message a second. */
const PAUSE_MILLISECONDS = 1000;

export function webhookUrl({ webhook, webhookFile }: WebhookOptions): URL | undefined {
  const given =
    webhook ??
    (webhookFile === undefined
      ? process.env.FLEETLENS_WEBHOOK_URL || undefined
      : readSecret(webhookFile));
  if (given === undefined) return undefined;
  const text = given.trim();
  const url = URL.canParse(text) && !/\s/.test(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url;
  throw new FleetlensError(
    "The webhook must be one URL that starts with http:// or https://, with no user or password. It is not shown, since it is a secret.",
  );
}

function readSecret(file: string): string {
  try {
    return readFileSync(resolvePath(file), "utf8");
  } catch (error) {
    // The name is not shown, since it may be the URL itself, given to the wrong option.
    const { code } = error as NodeJS.ErrnoException;
    throw new FleetlensError(
      `The webhook's file cannot be read (${code}). Give the path of a file that holds the URL.`,
    );
  }
}

/** `onSent` is given what is still owed after each message. */
export async function sendToChat<Event>(
  url: URL,
  title: string,
  news: ChatNews<Event>,
  onSent: (rest: News<Event>) => void,
): Promise<void> {
  const unsent = (): Event[] => news.items.flatMap(({ events }) => events);
  for (let sent = 0; news.items.length + news.notes.length > 0; sent++) {
    if (sent === MOST_MESSAGES) {
      const left = countOf(unsent().length, "event");
      throw new FleetlensError(
        `A run sends at most ${MOST_MESSAGES} messages, which left ${left}.`,
      );
    }
    if (sent > 0) await sleep(PAUSE_MILLISECONDS);
    const { text, rest } = chatMessage(title, news);
    await call(url, { json: { text } });
    news = rest;
    onSent({ notes: rest.notes, events: unsent() });
  }
}
