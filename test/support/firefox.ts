import { firefox } from "playwright-core";
import { findFirefox } from "../../scripts/firefox.mjs";

/** For `skipIf(!hasFirefox)`. Under .ci/run it is always true, so that the tests fail instead. */
export const hasFirefox = Boolean(process.env.FLEETLENS_REQUIRE_PLACES || findFirefox());

/** With these and Playwright's own, Firefox asks nothing of any host but the page's. */
const NO_BACKGROUND_NETWORKING = {
  "network.dns.disabled": true,
  "network.trr.mode": 5,
  "network.proxy.type": 0,
  "network.captive-portal-service.enabled": false,
  "browser.region.network.url": "",
  "dom.push.connection.enabled": false,
  "app.normandy.enabled": false,
  "extensions.blocklist.enabled": false,
  "extensions.systemAddon.update.enabled": false,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
};

/** Mesa draws with no GPU and no display. */
const SOFTWARE_WEBGL = {
  MOZ_WEBGL_FORCE_EGL: "1",
  EGL_PLATFORM: "surfaceless",
  LIBGL_ALWAYS_SOFTWARE: "1",
};

/** The machine's own Firefox, headless, driven over WebDriver BiDi. It writes only in `home`. */
export async function launchFirefox(home: string) {
  const executablePath = findFirefox();
  if (!executablePath) throw new Error('No Firefox was found. Run "npm test" once, as root.');
  const browser = await firefox.launch({
    channel: "moz-firefox",
    executablePath,
    env: {
      PATH: process.env.PATH,
      HOME: home,
      MOZ_REMOTE_SETTINGS_DEVTOOLS: "1",
      ...SOFTWARE_WEBGL,
    },
    firefoxUserPrefs: { ...NO_BACKGROUND_NETWORKING, "webgl.force-enabled": true },
  });
  skipMediaEmulation(browser);
  return browser;
}

/** Playwright sends this command for every context, with no option against it. Firefox 153 lacks it. */
function skipMediaEmulation(browser) {
  const session = browser._connection.toImpl(browser)._browserSession;
  const send = session.send.bind(session);
  session.send = async (command: string, ...rest: unknown[]) =>
    command === "emulation.setMediaFeaturesOverride" ? {} : send(command, ...rest);
}
