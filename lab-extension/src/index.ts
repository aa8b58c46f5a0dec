import { livePlugin } from "./plugins/live";
import { networkPlugin } from "./plugins/network";
import { overviewPlugin } from "./plugins/overview";
import { templatesPlugin } from "./plugins/templates";
import { themePlugin } from "./plugins/theme";

export default [themePlugin, overviewPlugin, networkPlugin, livePlugin, templatesPlugin];
