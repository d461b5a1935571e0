"""A real `referee serve`, and the devices that look at it."""

import json
import re
import subprocess
from html import unescape
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.driving import PROGRAM
from tests.web.browser.wire import Wire

SMALL_PHONE, PHONE, TABLET = (360, 640), (360, 740), (1180, 820)
TV, LARGE_TV = (1280, 720), (1920, 1080)
# A browser trusts loopback, but on a local network a page has none of these.
_AS_ON_A_LAN = """
delete Crypto.prototype.randomUUID;
for (const name of ["wakeLock", "clipboard", "serviceWorker"]) delete Navigator.prototype[name];
"""
expect.set_options(timeout=20_000)


class Device:
    def __init__(self, browser, url, size, **settings):
        address = urlsplit(url)
        self.wire = Wire(address.port)
        viewport = {"width": size[0], "height": size[1]}
        settings = {"viewport": viewport, "reduced_motion": "reduce", **settings}
        self.page = browser.new_context(**settings).new_page()
        self.page.add_init_script(_AS_ON_A_LAN)
        self.errors = []
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.goto(f"http://127.0.0.1:{self.wire.port}{address.path}")
        self.connected()

    @property
    def received(self):
        return unescape(self.wire.received)

    def connected(self):
        expect(self.page.locator("body")).to_have_attribute("data-connected", "yes")

    def cut_off(self):
        expect(self.page.get_by_text("Cut off from the referee")).to_be_visible()

    def reload(self):
        self.page.reload()
        self.connected()

    def sees(self, *texts):
        for text in texts:
            expect(self.page.locator("body")).to_contain_text(text, use_inner_text=True)

    def button(self, words):
        name = words if isinstance(words, re.Pattern) else re.compile(rf"^{re.escape(words)}\b")
        return self.page.get_by_role("button", name=name).first

    def tap(self, *buttons):
        for words in buttons:
            self.sending(self.button(words).click)

    def double_tap(self, words):
        """Two taps on the glass, and the request twice as well, as a poor network may send it."""
        request = self.sending(self.button(words).dblclick)
        again = self.page.request.post(request.url, data=request.post_data)
        assert again.status in (200, 409), again.text()

    def sending(self, act):
        """Do something that sends a form, and wait until the page shows what came of it."""
        state = self.page.locator("#state")
        before = state.get_attribute("data-version")
        with self.page.expect_response(lambda reply: reply.request.method == "POST") as sent:
            act()
        assert sent.value.ok, sent.value.text()
        expect(state).not_to_have_attribute("data-version", before)
        return sent.value.request

    def type(self, text, name="answer"):
        self.page.locator(f"[name={name}]").fill(text)

    def pick_die(self, face):
        self.page.get_by_role("radio", name=str(face), exact=True).check()

    def sits_as(self, seat):
        expect(self.page.locator("[data-seat]")).to_have_attribute("data-seat", seat)


class Room:
    def __init__(self, browser):
        self._browser, self.devices = browser, []
        self._serve(0)

    def _serve(self, port):
        command = [*PROGRAM, "serve", "--port", str(port), "--json"]
        self._server = subprocess.Popen(command, stdout=subprocess.PIPE)
        (self.links,) = json.loads(self._server.stdout.readline())["tables"]

    def _kill(self):
        self._server.kill()
        self._server.communicate()

    def device(self, link, size, **settings):
        self.devices.append(Device(self._browser, self.links[link], size, **settings))
        return self.devices[-1]

    def phone(self, seat=""):
        phone = self.device("join", PHONE, has_touch=True)
        if seat:
            phone.tap(seat)
        return phone

    def step(self, device, words):
        """A clumsy tap, after which every page is reloaded."""
        device.double_tap(words)
        for each in self.devices:
            each.page.reload(wait_until="commit")
        for each in self.devices:
            each.connected()

    def kill_and_restart(self):
        self._kill()
        for device in self.devices:
            device.cut_off()
        self._serve(urlsplit(self.links["join"]).port)
        for device in self.devices:
            device.connected()

    def close(self):
        for device in self.devices:
            device.page.context.close()
            device.wire.close()
        self._kill()
