"""Use the explorer as a person would, with the mouse and the keys."""

import time

PATIENCE = 40  # Seconds.

# Firefox cannot be told to change its colour scheme, so this stands in for the system's setting.
COLOR_SCHEME = """{
  const ask = window.matchMedia.bind(window);
  const query = "(prefers-color-scheme: dark)";
  window.darkScheme = Object.defineProperty(ask(query), "matches", { value: false, writable: true });
  window.matchMedia = (asked) => (asked === query ? window.darkScheme : ask(asked));
}"""


def wait_for(find):
    """The first true result of `find()`."""
    deadline = time.monotonic() + PATIENCE
    while not (found := find()):
        assert time.monotonic() < deadline, f"{find.__qualname__} found nothing in {PATIENCE} s"
        time.sleep(0.05)
    return found


class User:
    def __init__(self, page, driver, downloads):
        self.page, self.driver, self.downloads = page, driver, downloads
        self.explorer = page.locator(".explorer")
        page.add_init_script(COLOR_SCHEME)

    def sees(self, text, within=".explorer"):
        self.page.locator(within).get_by_text(text).first.wait_for()

    def sees_cost(self, cost):
        self.page.get_by_label("Cost", exact=True).get_by_text(str(cost), exact=True).wait_for()

    def presses(self, name):
        self.explorer.get_by_role("button", name=name, exact=True).click()

    def types(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def enters(self, label, number):
        """In Firefox, `fill` would add to the number that is there."""
        box = self.explorer.get_by_label(label)
        box.evaluate("box => box.value = ''")
        box.fill(str(number))

    def waits_until(self, condition):
        """Some JavaScript about `app`. In Firefox, the page's ban on eval stops `wait_for_function`."""
        wait_for(lambda: self.explorer.evaluate(f"({{ app }}) => {condition}"))

    def points_at(self, row, col, panel=0):
        self.page.mouse.move(*self.driver.point_of(self.page, row, col, panel))

    def drags(self, first, *others):
        self.points_at(*first)
        self.page.mouse.down()
        for cell in others:
            self.points_at(*cell)
        self.page.mouse.up()

    def clicks(self, row, col):
        self.drags((row, col))

    def opens(self, text, wall=""):
        self.presses("Open or paste…")
        self.page.get_by_label("The map as text").fill(text)
        self.page.get_by_label("Wall symbols").fill(wall)
        self.presses("Open")

    def prefers_dark(self):
        self.page.evaluate("darkScheme.matches = true; darkScheme.dispatchEvent(new Event('change'))")

    def pastes(self, text):
        """Copy the text from a box, and paste it on the map. A made-up paste event fails in Firefox."""
        box = self.page.evaluate_handle("document.body.appendChild(document.createElement('textarea'))")
        box.fill(text)
        self.types("Control+a", "Control+c")
        box.evaluate("box => box.remove()")
        self.explorer.locator("canvas").focus()
        self.types("Control+v")

    def saves(self, what):
        """Firefox does not announce the download of a blob, so this watches the folder."""
        earlier = set(self.downloads.iterdir())

        def saved():
            new = set(self.downloads.iterdir()) - earlier
            if any(file.suffix in (".part", ".crdownload") for file in new):
                return None
            return b"".join(file.read_bytes() for file in new)

        self.presses(f"Save {what}")
        return wait_for(saved)

    def rows(self):
        return self.saves("text").decode().split()

    def titles(self):
        """Those of the picture's panels."""
        self.driver.wait_until_drawn(self.page)
        return self.explorer.evaluate("({ app }) => app.stage.panels.map((panel) => panel.title)")

    def color_at(self, row, col, panel=0):
        """The canvas's colour there. Whole numbers are the centres of cells."""
        read = """(canvas, [x, y]) => {
          const { left, top } = canvas.getBoundingClientRect();
          const [red, green, blue] = canvas.getContext("2d").getImageData(x - left, y - top, 1, 1).data;
          return `#${((1 << 24) | (red << 16) | (green << 8) | blue).toString(16).slice(1)}`;
        }"""
        return self.explorer.locator("canvas").evaluate(
            read, self.driver.point_of(self.page, row, col, panel)
        )
