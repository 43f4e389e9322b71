"""The demo's page in headless Chromium."""

import os
import shutil
from contextlib import asynccontextmanager

from playwright.async_api import async_playwright

PHONE, DESKTOP = 390, 1280


class Page:
    def __init__(self, page):
        self.page = page
        self.messages = page.locator(".channel-message")

    async def settled(self):
        await self.page.wait_for_function("() => window.simcordPreview?.ready")

    async def view_as(self, name):
        await self.page.get_by_label("Viewing as").select_option(label=name)
        await self.settled()

    async def type(self, command, *texts):
        """Type a command and its required options, as at a keyboard, and wait for the reply."""
        keyboard, count = self.page.keyboard, await self.messages.count()
        await self.page.locator("#channel-composer-input").click()
        await keyboard.type(f"/{command}")
        await self.page.locator(".command-entry").first.wait_for()
        await keyboard.press("Enter")
        for text in texts:
            await keyboard.type(text)
            await self.page.locator(".command-suggestion-label").first.wait_for()
        await self.settled()
        await keyboard.press("Escape")  # closes the suggestions
        await keyboard.press("Enter")
        await self.messages.nth(count).wait_for()
        await self.settled()
        return self.messages.nth(count)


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
