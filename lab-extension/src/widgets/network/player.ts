import { describeFrame } from "../../../../kernel-lib/src/browser";
import { button, element, slider } from "../shared/dom";
import type { NetworkSession, Panel } from "./session";
import { createTicks } from "./ticks";

const REPLAY_MILLISECONDS = 250;

/** Pauses, scrubs and replays the frames, and returns to the live ones. */
export function createPlayer(session: NetworkSession): Panel {
  const { reel } = session;
  let timer: ReturnType<typeof setInterval> | undefined;
  const isStreaming = (): boolean => (session.state().status?.state ?? "ended") !== "ended";
  const isMoving = (): boolean => timer !== undefined || (isStreaming() && !reel.isHeld);
  const stop = (): void => {
    clearInterval(timer);
    timer = undefined;
  };
  const goTo = (index: number | "latest"): void => {
    if (index === "latest") reel.followLatest();
    else reel.hold(index);
    session.update();
  };
  const jump = (index: number | "latest"): void => {
    stop();
    goTo(index);
  };
  const play = (): void => {
    const isAtEnd = (): boolean => reel.index >= reel.frames.length - 1;
    if (isAtEnd() && isStreaming()) return jump("latest");
    goTo(isAtEnd() ? 0 : reel.index);
    timer = setInterval(
      () => (isAtEnd() ? jump("latest") : goTo(reel.index + 1)),
      REPLAY_MILLISECONDS,
    );
  };

  const toggle = button("Play", "", () => (isMoving() ? jump(reel.index) : play()));
  toggle.className = "fl-play";
  const position = slider({ min: 0, max: 0 }, jump);
  position.ariaLabel = "Frame";
  const live = button("Live", "Follow the latest frame", () => jump("latest"));
  const caption = element("span", { className: "fl-frame-caption" });
  const ticks = createTicks(session, jump);
  const timeline = element("span", { className: "fl-timeline" }, position, ticks.node);
  const node = element("span", { className: "fl-player" }, toggle, timeline, live, caption);

  return {
    node,
    dispose: stop,
    refresh(picture) {
      ticks.refresh(picture);
      const { frames, current, index } = reel;
      const hasSeveral = frames.length > 1 || isStreaming();
      toggle.hidden = timeline.hidden = !hasSeveral;
      const action = isMoving() ? "Pause" : "Play";
      if (toggle.textContent !== action) toggle.textContent = action;
      position.max = String(frames.length - 1);
      position.valueAsNumber = index;
      live.hidden = !isStreaming();
      live.disabled = !reel.isHeld;
      const count = hasSeveral ? `${index + 1}/${frames.length}` : "";
      caption.textContent = current
        ? [count, describeFrame(current)].filter(Boolean).join(" · ")
        : "";
    },
  };
}
