"""Remake explore.png: python docs/images/screenshot.py. It needs Chromium and the extra `browser`."""

import sys
from pathlib import Path

from PIL import Image

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parents[1]))

from benchmarks.explorer import launched, point_of, serving  # noqa: E402

with launched("chromium") as browser, serving() as address:
    page = browser.new_page(viewport={"width": 1280, "height": 570}, device_scale_factor=1.5)
    page.goto(address)
    page.get_by_role("button", name="Layers").click()
    page.mouse.move(*point_of(page, 9, 5))
    page.get_by_role("button", name="agree").wait_for()
    page.locator(".node").first.wait_for()
    page.screenshot(path=HERE / "explore.png")

Image.open(HERE / "explore.png").convert("RGB").save(HERE / "explore.png", optimize=True)
