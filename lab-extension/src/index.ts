import { overviewPlugin } from "./plugins/overview";
import { themePlugin } from "./plugins/theme";

export default [themePlugin, overviewPlugin];
