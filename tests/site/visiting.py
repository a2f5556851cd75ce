"""The browser suite's player and API client, turned on the site."""

import base64
import copy

import httpx
from web.player import SCREENS, Player
from web.serving import Served

HOST = """import(new URL("host.js", document.querySelector("script[src$='/main.js']").src))"""
_REQUEST = f"""async ([address, method, headers, content]) => {{
  const sent = new Response(Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0)), {{ headers }});
  const body = await (headers["content-type"]?.startsWith("multipart") ? sent.formData() : sent.text());
  const {{ request }} = await {HOST};
  const start = performance.now();
  const answer = await request(address, {{ method, headers, body }});
  const took = ["x-took-ms", String(performance.now() - start)];
  const bytes = new Uint8Array(await answer.arrayBuffer());
  const letters = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
  return [answer.status, [...answer.headers, took], btoa(letters)];
}}"""
_ERASE = f"""async () => {{
  const name = (await {HOST}).storageKey("").trim();
  await new Promise((done) => (indexedDB.deleteDatabase(name).onsuccess = done));
  localStorage.clear();
  document.getElementById("toast").textContent = "";
  document.querySelector("#refused button").click();
}}"""


class Visitor(Player):
    """A player at the site. `page.goto` takes the app's own addresses, as it does at the server."""

    def __init__(self, browser, url, screen="phone"):
        super().__init__(browser, url, screen)
        self.url = url
        self._take(self.page)

    def _take(self, page):
        self.page, self.load = page, page.goto
        page.goto = self.visit
        self.api = InTab(page)
        page.add_init_script("window.ownConfirm = confirm")
        # The tab serves many tests, and Playwright takes each name only once.
        exposed, expose = {}, page.expose_function

        def expose_again(name, function):
            if name not in exposed:
                expose(name, lambda *arguments: exposed[name](*arguments))
            exposed[name] = function

        page.expose_function = expose_again

    def open(self, address="/"):
        self.load(f"{self.url}#{address}")
        return self.started()

    def started(self):
        self.page.wait_for_selector("#starting", state="hidden")
        self.rest()
        return self

    def installed(self):
        self.page.wait_for_function("navigator.serviceWorker.controller?.state === 'activated'")
        return self

    def visit(self, address):
        self.page.evaluate(f"async (address) => (await {HOST}).visit(address)", address)
        self.rest()

    def in_new_tab(self, address):
        other = copy.copy(self)
        other._take(self.context.new_page())
        other.page.on("pageerror", lambda error: self.faults.append(error.stack))
        other.page.on("dialog", other._asked)
        return other.open(address)

    def use(self, screen):
        self.page.evaluate("void (window.confirm = ownConfirm)")
        self.page.set_viewport_size(SCREENS[screen]["viewport"])
        self.phone, self.questions, self.agrees = screen == "phone", [], True

    def erase(self):
        self.page.evaluate(_ERASE)
        self.faults.clear()


class InTab(Served):
    """The HTTP API as the site answers it within one tab."""

    def __init__(self, page):
        def answer(request):
            content = base64.b64encode(request.read()).decode()
            asked = [request.url.raw_path.decode(), request.method, dict(request.headers), content]
            status, headers, body = page.evaluate(_REQUEST, asked)
            return httpx.Response(status, headers=headers, content=base64.b64decode(body))

        self.http = httpx.Client(base_url="http://site.invalid", transport=httpx.MockTransport(answer))
