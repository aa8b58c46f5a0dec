import { livePlugin } from "./plugins/live";
import { networkPlugin } from "./plugins/network";
import { overviewPlugin } from "./plugins/overview";
import { themePlugin } from "./plugins/theme";

export default [themePlugin, overviewPlugin, networkPlugin, livePlugin];
