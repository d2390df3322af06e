"""Phones and a television in a real browser, and what a player does on them."""

import json
import re
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.support.hosting import PATIENCE_SECONDS
from tests.support.samples import tool

PHONE, ON_ITS_SIDE, TELEVISION = (360, 640), (640, 360), (1920, 1080)

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
_FIND_LAYOUT_FAULTS = (Path(__file__).parent / "layout_faults.js").read_text("utf-8")

expect.set_options(timeout=PATIENCE_SECONDS * 1000)


@contextmanager
def chromium():
    program = tool("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_QUIET)
        yield browser
        browser.close()


class Screens:
    """Opens addresses, each on a device of its own. `faults` gathers script errors and breaches of the policy."""

    def __init__(self, browser):
        self.browser, self.faults, self._contexts = browser, [], []

    def _note_breach(self, line):
        if "Content Security Policy" in line.text:
            self.faults.append(line.text)

    def open(self, address, size=PHONE, *, seat=None, locale="en-GB", motion="reduce", scale=1, fake_clock=False):
        """With `seat`, the page takes the place of a Phone that has joined."""
        width, height = size
        context = self.browser.new_context(
            viewport={"width": width, "height": height},
            device_scale_factor=scale,
            has_touch=True,
            locale=locale,
            reduced_motion=motion,
        )
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        self._contexts.append(context)
        if seat:
            key = f"dixit/{address.split('/')[3]}/seat"
            context.add_init_script(f"localStorage.setItem({json.dumps(key)}, {json.dumps(seat.token)})")
        if fake_clock:
            context.clock.install()
        page = context.new_page()
        page.on("pageerror", lambda error: self.faults.append(error))
        page.on("dialog", lambda dialog: self.faults.append(dialog.message))
        page.on("console", self._note_breach)
        page.goto(address)
        return page

    def close(self):
        for context in self._contexts:
            context.close()


def button(page, name):
    return page.get_by_role("button", name=re.compile(f"^{re.escape(name)}"))


def join(page, name):
    page.get_by_label("Your name").fill(name)
    button(page, "Join").tap()
    expect(page.get_by_label("Your name")).to_have_count(0)
    return page


def choose(page, count=1, action="Choose this card"):
    expect(page.locator("#bar form")).to_be_visible()
    for _ in range(count):
        page.locator(".card:not(.own):not(.chosen)").first.tap()
        button(page, action).tap()


def confirm(page, name):
    """Taps a button, and waits until it has done its work and is gone."""
    button(page, name).tap()
    expect(button(page, name).or_(button(page, "Sending"))).to_have_count(0)


def layout_faults(page):
    """What overlaps, overflows or is cut off without a sign."""
    return page.evaluate(_FIND_LAYOUT_FAULTS)
