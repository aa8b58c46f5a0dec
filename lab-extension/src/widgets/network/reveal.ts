/** A section is in sight if this many pixels of its top are. */
const LEAST_SEEN = 120;

/** Scrolls the side column to a section that is out of sight. The notebook stays where it is. */
export function reveal(section: HTMLElement): void {
  const column = section.parentElement;
  if (!column) return;
  const top = section.getBoundingClientRect().top - column.getBoundingClientRect().top;
  if (top < 0 || top > column.clientHeight - LEAST_SEEN) column.scrollTop += top;
}
