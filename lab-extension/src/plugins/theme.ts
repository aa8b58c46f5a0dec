import type { JupyterFrontEndPlugin } from "@jupyterlab/application";
import { IThemeManager } from "@jupyterlab/apputils";
import { announceThemeChange } from "../widgets/shared/page-theme";

export const themePlugin: JupyterFrontEndPlugin<void> = {
  id: "fleetlens:theme",
  description: "Redraws fleetlens figures when the theme changes.",
  autoStart: true,
  optional: [IThemeManager],
  activate(_app, themes: IThemeManager | null) {
    themes?.themeChanged.connect(announceThemeChange);
  },
};
