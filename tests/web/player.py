"""One person at one screen, who finds things by their role and their words."""

import math
import re
import time

from playwright.sync_api import expect

SCREENS = {
    "phone": {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True},
    "laptop": {"viewport": {"width": 1366, "height": 820}},
}
PATIENCE_MS = 60_000
DOUBLE_TAP_SECONDS = 0.36
expect.set_options(timeout=PATIENCE_MS)

_AWKWARD = """() => {
  const faults = document.documentElement.scrollWidth > screen.width ? ["the page scrolls sideways"] : [];
  for (const control of document.querySelectorAll("button, a.button, .tabs a, summary, select, input")) {
    const { width, height } = (control.closest("label") ?? control).getBoundingClientRect();
    const named = control.ariaLabel || control.labels?.length || control.textContent.trim();
    if (width && (height < 43.5 || width < 43.5 || !named)) faults.push(control.outerHTML);
  }
  return faults;
}"""
_ON_SCREEN = """([x, y]) => {
  const point = new DOMPoint(x, y).matrixTransform(document.querySelector(".board > svg").getScreenCTM());
  return [point.x, point.y];
}"""


def written(folder, name, text):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


class Player:
    def __init__(self, browser, url, screen):
        self.context = browser.new_context(base_url=url, **SCREENS[screen])
        self.context.set_default_timeout(PATIENCE_MS)
        self.page, self.phone, self.faults = self.context.new_page(), screen == "phone", []
        self._tapped, self.questions, self.agrees = 0, [], True
        self.page.on("pageerror", lambda error: self.faults.append(error.stack))
        self.page.on("console", self._logged)
        self.page.on("request", lambda asked: asked.url.startswith(url) or self.faults.append(asked.url))
        self.page.on("response", lambda answer: answer.status == 500 and self.faults.append(answer.url))
        self.page.on("dialog", self._asked)

    def _asked(self, question):
        self.questions.append(question.message)
        question.accept() if self.agrees else question.dismiss()

    def _logged(self, message):
        if message.type == "error" and "Failed to load resource" not in message.text:
            self.faults.append(message.text)

    def _within(self, within):
        if within:
            return self.page.get_by_label(within, exact=True).first
        return self.page.locator("dialog[open], body:not(:has(dialog[open]))")

    def control(self, name, within=None):
        scope = self._within(within)
        pattern = re.compile(rf"^\W*{re.escape(name)}(\b|$)", re.IGNORECASE)
        found = scope.get_by_role("button", name=pattern).or_(scope.get_by_role("link", name=pattern))
        return found.or_(scope.locator("summary", has_text=pattern)).first

    def press(self, name, within=None):
        self.press_without_waiting(name, within)
        self.rest()

    def press_without_waiting(self, name, within=None):
        control = self.control(name, within)
        # A person who means two taps leaves more time between them than a double tap does.
        time.sleep(max(self._tapped + DOUBLE_TAP_SECONDS - time.monotonic(), 0))
        posts = control.evaluate(
            "control => control.matches('[data-tells], [data-then]:not(a), form button')"
        )
        control.tap() if self.phone else control.click()
        self._tapped = time.monotonic() if posts else 0

    def rest(self):
        """Until every tap is answered and drawn."""
        self.page.wait_for_selector("#app:not([aria-busy])", state="attached")
        self.page.wait_for_load_state()  # A new page shows before its scripts have run.

    def fill(self, **fields):
        for label, value in fields.items():
            self._within(None).get_by_role("textbox", name=re.compile(f"^{label}")).first.fill(str(value))

    def choose(self, words, option, within=None):
        self._within(within).get_by_role("combobox", name=words).select_option(str(option))

    def upload(self, words, *paths):
        self._within(None).get_by_label(words).set_input_files(paths)

    def switch(self, name):
        self.page.get_by_role("switch", name=name).click()
        self.rest()

    def sees(self, words, within=None):
        """Whatever else is on the screen must suit a thumb too."""
        found = (self._within(within) if within else self.page).get_by_text(words).filter(visible=True)
        expect(found.first).to_be_visible()
        self.page.wait_for_load_state()
        assert self.page.evaluate(_AWKWARD) == []
        assert self.faults == []

    def pixel(self, place):
        drawing = self.page.locator(".board > svg").first
        scale = float(drawing.get_attribute("data-scale"))
        x, y = map(float, drawing.get_attribute("data-origin").split(","))
        if drawing.get_attribute("data-board") == "hex":
            point = [place[0] * scale * math.sqrt(3) / 2, (place[1] + (int(place[0]) + 1) % 2 / 2) * scale]
        else:
            point = [x + place[0] * scale, y - place[1] * scale]
        self.page.evaluate("scrollTo(0, 0)")
        return self.page.evaluate(_ON_SCREEN, point)

    def tap(self, place):
        (self.page.touchscreen.tap if self.phone else self.page.mouse.click)(*self.pixel(place))
        self.rest()

    def drag(self, start, end):
        (x0, y0), (x1, y1) = self.pixel(start), self.pixel(end)
        path = [(x0 + (x1 - x0) * step / 3, y0 + (y1 - y0) * step / 3) for step in range(4)]
        if self.phone:
            self.touch([[point] for point in path])
        else:
            self.page.mouse.move(x0, y0)
            self.page.mouse.down()
            self.page.mouse.move(x1, y1, steps=3)
            self.page.mouse.up()
        self.rest()

    def touch(self, moments):
        """Real touches: at each moment, where each finger is."""
        session = self.context.new_cdp_session(self.page)
        kinds = ["touchStart", *["touchMove"] * len(moments), "touchEnd"]
        for kind, fingers in zip(kinds, [*moments, moments[-1], []], strict=True):
            points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(fingers)]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        session.detach()

    @property
    def battle_id(self):
        return re.search(r"/battles/(\w+)", self.page.url)[1]
