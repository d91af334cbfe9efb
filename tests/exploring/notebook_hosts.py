"""Live notebooks, used through the browser. Each host keeps to a folder of its own, and stays offline."""

import json
import re
import secrets
import socket
import subprocess
import sys
import textwrap
from contextlib import contextmanager

from page_user import wait_for

KERNEL_ID = "f'Kernel {__import__(\"os\").getpid()}'"


class Host:
    """Cells count from 0. Write them for marimo, where no two cells may assign to one name."""

    def __init__(self, page, folder, environment):
        self.page, self.folder, self.environment = page, folder, environment
        self.token = secrets.token_hex()
        self.kernel = None

    @contextmanager
    def opened(self, cells):
        """Show a notebook with these cells, none of which has run."""
        self.write([*cells, KERNEL_ID])
        with socket.create_server(("127.0.0.1", 0)) as spare:
            port = spare.getsockname()[1]
        command = [sys.executable, "-m", *self.arguments(port)]
        with subprocess.Popen(command, cwd=self.folder, env=self.environment) as server:

            def is_listening():
                assert server.poll() is None, "the notebook's server has stopped"
                with socket.socket() as client:
                    return client.connect_ex(("127.0.0.1", port)) == 0

            try:
                wait_for(is_listening)
                self.page.goto(f"http://127.0.0.1:{port}/{self.PATH}{self.token}")
                self.wait_for_kernel()
                yield self
            finally:
                server.terminate()

    def wait_for_kernel(self):
        """A host ignores a run that comes too early, so try a last cell until a new kernel answers."""

        def new_kernel():
            self.run(-1)
            self.page.wait_for_timeout(1000)
            shown = re.search(r"Kernel (\d+)", "".join(self.output(-1).all_inner_texts()))
            return shown and shown[1] != self.kernel and shown[1]

        self.kernel = wait_for(new_kernel)

    def cell(self, index):
        return self.page.locator(self.CELL).nth(index)

    def run(self, index):
        """Start the cell, without waiting for it to end."""
        self.cell(index).locator(".cm-content").click()
        self.page.keyboard.press("Control+Enter")

    def output(self, index):
        """A locator of what the cell's last expression shows."""
        return self.cell(index).locator(self.OUTPUT)


class JupyterLab(Host):
    PATH = "lab/tree/book.ipynb?token="
    CELL, OUTPUT = ".jp-Cell", ".jp-OutputArea"

    def write(self, cells):
        unrun = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
        book = {
            "cells": [unrun | {"source": source} for source in cells],
            "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3"}},
            "nbformat": 4,
            "nbformat_minor": 4,
        }
        (self.folder / "book.ipynb").write_text(json.dumps(book))

    def arguments(self, port):
        return [
            "jupyterlab",
            "--no-browser",
            "--allow-root",
            "--ip=127.0.0.1",
            f"--port={port}",
            "--port-retries=0",
            f"--IdentityProvider.token={self.token}",
            "--LabApp.news_url=None",
            "--LabApp.extension_manager=readonly",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        ]

    def wait_for_kernel(self):
        self.page.get_by_text("| Idle").wait_for()  # Before that, running a cell asks for a kernel.
        super().wait_for_kernel()

    def restart(self):
        """The outputs stay on show."""
        self.page.get_by_role("button", name="Restart the kernel", exact=True).click()
        self.page.get_by_role("button", name="Confirm Kernel Restart").click()
        self.wait_for_kernel()


class Marimo(Host):
    PATH = "?access_token="
    CELL, OUTPUT = ".marimo-cell", ".output-area"

    def write(self, cells):
        functions = [
            f"@app.cell\ndef _():\n{textwrap.indent(source, '    ')}\n    return\n" for source in cells
        ]
        (self.folder / "book.py").write_text(
            "\n".join(["import marimo\napp = marimo.App(width='full')\n", *functions])
        )

    def arguments(self, port):
        return [
            "marimo",
            "edit",
            "book.py",
            "--headless",
            "--no-sandbox",
            "--skip-update-check",
            "--host=127.0.0.1",
            f"--port={port}",
            f"--token-password={self.token}",
            "--config=runtime.auto_instantiate=false",
            "--config=runtime.on_cell_change=lazy",  # Or running a cell would run those that use its names.
        ]

    def restart(self):
        """marimo loads the page again."""
        self.page.get_by_test_id("notebook-menu-dropdown").click()
        self.page.get_by_role("menuitem", name="Restart kernel").click()
        with self.page.expect_event("load"):
            self.page.get_by_role("alertdialog").get_by_role("button", name="Restart").click()
        self.wait_for_kernel()


HOSTS = [JupyterLab, Marimo]
