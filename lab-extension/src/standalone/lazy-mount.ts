import { messageOf } from "../../../kernel-lib/src/browser";
import { errorBox } from "../widgets/shared/dom";
import type { Widget } from "../widgets/shared/widget";

const PAUSE_MILLISECONDS = 150;

const waiting = new Map<Element, () => Promise<void>>();
const sight = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) if (isIntersecting) void mountNow(target);
  },
  { rootMargin: "300px" },
);
let timer: ReturnType<typeof setTimeout> | undefined;

/**
 * Mounts a widget as it comes into view. The others follow one by one, as printing does not wait
 * for a figure. Returns the function that removes it.
 */
export function mountLazily(host: HTMLElement, create: () => Widget | Promise<Widget>): () => void {
  let widget: Widget | undefined;
  let isRemoved = false;
  host.ariaBusy = "true";
  waiting.set(host, async () => {
    try {
      widget = await create();
      if (isRemoved) return widget.dispose();
      host.replaceChildren(widget.node);
    } catch (error) {
      if (isRemoved) return;
      host.replaceChildren(errorBox(messageOf(error)));
    }
    host.ariaBusy = "false";
  });
  sight.observe(host);
  mountNextSoon();
  return () => {
    isRemoved = true;
    forget(host);
    widget?.dispose();
  };
}

export function embeddedJson(host: Element): unknown {
  return JSON.parse(host.querySelector('script[type="application/json"]')?.textContent ?? "null");
}

function forget(host: Element): void {
  waiting.delete(host);
  sight.unobserve(host);
}

async function mountNow(host: Element): Promise<void> {
  const mount = waiting.get(host);
  forget(host);
  await mount?.();
}

function mountNextSoon(): void {
  clearTimeout(timer);
  timer = setTimeout(() => {
    const next = [...waiting.keys()].at(0);
    if (next) void mountNow(next).then(mountNextSoon);
  }, PAUSE_MILLISECONDS);
}

addEventListener("beforeprint", () => {
  for (const host of [...waiting.keys()]) void mountNow(host);
});
