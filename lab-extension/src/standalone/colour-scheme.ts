import { announceThemeChange } from "../widgets/shared/page-theme";

/** Keeps the widgets as dark as the page around them, and light on paper. */
export function followColourScheme(): void {
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  const isDarkOnScreen = (): boolean =>
    document.body.dataset.jpThemeLight === "false" ||
    (prefersDark.matches && getComputedStyle(document.body).colorScheme.includes("dark"));
  const apply = (isDark: boolean): void => {
    if (document.body.classList.contains("fl-dark") === isDark) return;
    document.body.classList.toggle("fl-dark", isDark);
    announceThemeChange();
  };
  const applyScreen = (): void => apply(isDarkOnScreen());
  applyScreen();
  prefersDark.addEventListener("change", applyScreen);
  addEventListener("beforeprint", () => apply(false));
  addEventListener("afterprint", applyScreen);
}
