import { printable } from "../printable";
import type { Item } from "./news";

/** Slack splits a message at 4,000 characters, which would break its code block. */
const LONGEST_BODY = 3800;
const LONGEST_LINE = 600;
const FENCE = "```";

/** News in lines. */
export interface ChatNews<Event> {
  readonly notes: readonly string[];
  readonly items: readonly Item<Event>[];
}

export interface ChatMessage<Event> {
  readonly text: string;
  /** The news that it leaves to later messages. */
  readonly rest: ChatNews<Event>;
}

/** As much of the news as one message holds, for Slack and Mattermost alike. The title is our own text. */
export function chatMessage<Event>(title: string, news: ChatNews<Event>): ChatMessage<Event> {
  const lines: string[] = [];
  let size = 0;
  const fits = (line: string): boolean => {
    const text = asText(line);
    return (size += text.length + 1) <= LONGEST_BODY && lines.push(text) > 0;
  };
  const notes = news.notes.filter((note) => !fits(note));
  const items = news.items.filter(({ line }) => !fits(line));
  return { text: [title, FENCE, ...lines, FENCE].join("\n"), rest: { notes, items } };
}

/**
 * The code block keeps Markdown and emoji off. Both services act on `<!channel>` even there, and a
 * notification's preview has no code block, so a zero-width space follows each `@` too.
 */
function asText(line: string): string {
  const text = printable(line);
  // The cut must not part a surrogate pair.
  const short = text.slice(0, LONGEST_LINE).replace(/[\ud800-\udbff]$/, "");
  return (short === text ? text : `${short}…`)
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;")
    .replace(/[@`]/g, "$&\u200b");
}
