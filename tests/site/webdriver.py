"""As much of the W3C WebDriver protocol as one game needs, for the browsers that Playwright cannot drive."""

import socket
import subprocess
import time
from contextlib import suppress
from functools import partial

import httpx
import psutil

PATIENCE_SECONDS = 180
_ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
_FIND = """
const [name, within] = arguments;
const scope = document.querySelector(within ? `[aria-label="${within}"]` : "dialog[open]") ?? document;
const words = (control) => (control.getAttribute("aria-label") ?? control.textContent).trim();
const shown = [...scope.querySelectorAll("button, a, summary")].filter((one) => one.getClientRects().length);
const found = shown.find((one) => words(one).startsWith(name));
found?.scrollIntoView({ block: "center" });
return found;
"""
_ON_SCREEN = """
const drawing = document.querySelector(".board > svg");
const [x, y] = drawing.dataset.origin.split(",").map(Number), scale = Number(drawing.dataset.scale);
scrollTo(0, 0);
const drawn = new DOMPoint(x + arguments[0] * scale, y - arguments[1] * scale);
const point = drawn.matrixTransform(drawing.getScreenCTM());
return { x: Math.round(point.x), y: Math.round(point.y) };
"""


def until(condition, what):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited in vain for {what}.")
        time.sleep(0.1)
    return found


class Driven:
    def __init__(self, command, capabilities, environment):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        self._process = psutil.Popen([*command, f"--port={port}"], env=environment, stdout=subprocess.DEVNULL)
        self._http = httpx.Client(
            base_url=f"http://127.0.0.1:{port}", timeout=PATIENCE_SECONDS, trust_env=False
        )
        self._capabilities, self._session = capabilities, ""

    def __enter__(self):
        try:
            until(self._listening, "the driver")
            begun = self.send("/session", capabilities={"alwaysMatch": self._capabilities})
        except BaseException:
            self.__exit__()
            raise
        self._session = f"/session/{begun['sessionId']}"
        return self

    def __exit__(self, *_):
        for process in (*self._process.children(recursive=True), self._process):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self._process.wait()
        self._http.close()

    def _listening(self):
        with suppress(httpx.TransportError):
            return self._http.get("/status").is_success

    def send(self, path, **body):
        answer = self._http.post(self._session + path, json=body)
        assert answer.is_success, answer.text
        return answer.json()["value"]

    def run(self, script, *arguments):
        return self.send("/execute/sync", script=script, args=arguments)

    def sees(self, words):
        shown = partial(self.run, r"return document.body.innerText.replace(/\s+/g, ' ')")
        with suppress(TimeoutError):
            return until(lambda: words in shown(), words)
        raise AssertionError(f"'{words}' is not in: {shown()}")

    def rest(self):
        until(lambda: self.run("return document.querySelector('#app:not([aria-busy])') !== null"), "rest")

    def press(self, name, within=None):
        time.sleep(0.36)  # Any sooner, and it would be the second half of a double tap.
        control = until(lambda: self.run(_FIND, name, within), name)
        self.send(f"/element/{control[_ELEMENT]}/click")
        self.rest()

    def type(self, selector, text):
        field = self.send("/element", using="css selector", value=selector)
        self.send(f"/element/{field[_ELEMENT]}/value", text=text)

    def drag(self, start, end):
        """Drags with the mouse, between two points of the table."""
        start, end = (self.run(_ON_SCREEN, *place) for place in (start, end))
        middle = {axis: (start[axis] + end[axis]) // 2 for axis in "xy"}
        moves = [{"type": "pointerMove", "duration": 50, **point} for point in (start, middle, end)]
        steps = [
            moves[0],
            {"type": "pointerDown", "button": 0},
            *moves[1:],
            {"type": "pointerUp", "button": 0},
        ]
        self.send("/actions", actions=[{"type": "pointer", "id": "mouse", "actions": steps}])
        self.rest()
