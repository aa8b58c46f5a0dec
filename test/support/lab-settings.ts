import type { Page } from "playwright-core";

/**
 * Keeps a page's user settings, given by plugin id, in its own tab. Saved on the shared server, one
 * test's dark theme would reach the pages of the others. The schemas still come from the server.
 */
export function keepSettingsInTab(page: Page, settings: Record<string, object>) {
  return page.addInitScript((settings) => {
    const fetchFromServer = window.fetch;
    const withOwnValues = (plugin) => {
      const raw = sessionStorage.getItem(plugin.id) ?? JSON.stringify(settings[plugin.id] ?? {});
      return { ...plugin, raw };
    };
    window.fetch = async (request, options) => {
      const route = request instanceof Request && /\/api\/settings\/?([^?]*)/.exec(request.url);
      if (!route) return fetchFromServer(request, options);
      const id = decodeURIComponent(route[1]);
      if (request.method === "PUT") {
        sessionStorage.setItem(id, (await request.json()).raw);
        return new Response(null, { status: 204 });
      }
      const response = await fetchFromServer(request, options);
      if (!response.ok) return response;
      const body = await response.json();
      return Response.json(
        id ? withOwnValues(body) : { settings: body.settings.map(withOwnValues) },
      );
    };
  }, settings);
}
