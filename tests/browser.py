"""The demo's page in headless Chromium."""

import os
import shutil
from contextlib import asynccontextmanager

from playwright.async_api import async_playwright

PHONE, DESKTOP = 390, 1280


class Page:
    def __init__(self, page):
        self.page = page
        self.keyboard = page.keyboard
        self.message_box = page.locator("#channel-composer-input")
        self.messages = page.locator(".channel-message")
        self.timeline = page.locator("#channel-message-list")
        self.form = page.get_by_role("dialog")

    async def settled(self):
        await self.page.wait_for_function("() => window.simcordPreview?.ready")

    async def view_as(self, name):
        await self.page.get_by_label("Viewing as").select_option(label=name)
        await self.settled()

    async def type(self, line, delay=0):
        """Type a line, with `delay` ms between keys, and press Enter. Returns the next message."""
        await self.message_box.click()
        await self.keyboard.type(line, delay=delay)
        return await self.enter()

    async def paste(self, line):
        await self.message_box.click()
        await self.keyboard.insert_text(line)
        return await self.enter()

    async def press(self, within, label):
        """Press the latest button with this label."""
        await within.get_by_role("button", name=label, exact=True).last.click()
        await self.settled()

    async def submit(self, values):
        """Send the open form, with these values by their labels: typed, or picked from a list."""
        for label, value in values.items():
            field = self.form.get_by_role("textbox", name=label)
            if await field.count():
                await field.fill("")
                await field.press_sequentially(value)
            else:
                await self.form.get_by_role("combobox", name=label).click()
                await self.page.get_by_role("option", name=value).click()
        await self.press(self.form, "Submit")

    async def enter(self):
        """Press Enter once, and wait for the next message."""
        reply = self.messages.nth(await self.messages.count())
        await self.keyboard.press("Enter")
        await reply.wait_for()
        await self.settled()
        return reply


@asynccontextmanager
async def opened(url, width=DESKTOP, height=900, scale=1):
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert chromium, "Install Chromium (on Debian: apt-get install chromium), or set CHROMIUM"
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium)
        tab = await browser.new_page(
            viewport={"width": width, "height": height}, device_scale_factor=scale
        )
        await tab.goto(url)
        page = Page(tab)
        await page.settled()
        yield page
        await browser.close()
