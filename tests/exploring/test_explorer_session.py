"""Slow and failing rules, bad requests, and the server's guards."""

import asyncio
import io
import re
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import aiohttp
import numpy as np
import pytest
from click.testing import CliRunner
from conversation import PATIENCE, RULE_FILE, Conversation, Refused, Tolls, budget
from hypothesis import given, settings
from hypothesis import strategies as st
from page_user import wait_for
from PIL import Image

import gridgraph as gg
from gridgraph.cli import main
from gridgraph.explorer import wire
from gridgraph.explorer.examples import EXAMPLES
from gridgraph.explorer.menu.rule_file import RuleFile
from gridgraph.explorer.server import Server
from gridgraph.explorer.workspace import Workspace

LINE = gg.Grid([".#."])
WALK = {"name": "BreakWalls", "settings": {"k": 1}, "budget": None}


class Endless(gg.Rule):
    def __init__(self):
        self.began, self.ended = threading.Event(), threading.Event()

    def step(self, state, move, here, there):
        try:
            while True:
                self.began.set()
        finally:
            self.ended.set()


@pytest.mark.parametrize("how", ["stop", "close"])
def test_an_endless_rule_is_stopped_and_never_answered(how):
    rule = Endless()
    talk = Conversation(LINE, rule)
    number = talk.send("route")
    assert rule.began.wait(PATIENCE)
    assert "test_explorer_session.py, line" in talk.ask("running")["line"]
    if how == "stop":
        talk.session.receive(wire.pack({"ask": "stop", "job": number}))
    else:
        talk.session.close()
    assert rule.ended.wait(PATIENCE)
    talk.choose(WALK)
    assert talk.ask("route")["cost"] == "2"
    assert talk.replies.empty()


def test_a_rule_file_is_followed_through_its_mistakes(tmp_path):
    path = tmp_path / "mine.py"
    talk = Conversation(LINE, RuleFile(f"{path}:Mine"))

    def cost_with(body):
        path.write_text(RULE_FILE.format(body))
        talk.choose(talk.choices[0])
        return talk.ask("route")["cost"]

    assert cost_with("return state, 3") == "6"
    for body, message in [
        ("return state,,", "SyntaxError.*line 4"),
        ("return state, 1 / 0", r"ZeroDivisionError.*\nmine\.py, line 4, in Mine.step: return state, 1 / 0"),
        ("return state, here.height", r"no mask 'height'.*\nmine\.py, line 4"),
        ("raise SystemExit", "SystemExit"),
    ]:
        with pytest.raises(Refused, match=message):
            cost_with(body)
    assert cost_with("return state, 50") == "100"


def test_an_endless_import_is_named_and_recovers_once_it_is_mended(tmp_path):
    (tmp_path / "mine.py").write_text("import my_prices\n" + RULE_FILE.format("return state, my_prices.STEP"))
    (tmp_path / "my_prices.py").write_text("while True: pass\n")
    file = RuleFile(f"{tmp_path / 'mine.py'}:Mine")
    talk = Conversation(LINE, file)
    number = talk.send("route")
    while not (talk.ask("running")["line"] or "").startswith("my_prices.py, line 1: while True"):
        time.sleep(0.01)
    talk.session.receive(wire.pack({"ask": "stop", "job": number}))
    for price in 3, 4:
        version = file.version()
        (tmp_path / "my_prices.py").write_text(f"STEP = {price}\n")
        assert file.version() != version
        talk.session.reload_rule()
        assert talk.ask("route")["cost"] == str(2 * price)


@pytest.mark.parametrize("ask", ["route", "layers", "ties", "curve", "savings", "size", "agreement"])
@pytest.mark.parametrize("method", ["step", "successors", "weight", "accepts"])
def test_an_exception_is_blamed_on_the_users_line(method, ask):
    def fail(*arguments):
        return {}["missing"]

    rule = type(
        "Faulty", (gg.Rule,), {"step": Tolls.step, method: fail} if method != "successors" else {method: fail}
    )
    with pytest.raises(
        Refused, match=r'test_explorer_session.py, line \d+, in .*fail: return {}\["missing"\]'
    ):
        Conversation(LINE, rule()).ask(ask)


def picture_of(greys):
    file = io.BytesIO()
    Image.fromarray(np.array(greys, np.uint8)).save(file, "PNG")
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "control"),
    [
        (picture_of(np.arange(0, 256, 4).reshape(8, 8)), "Grey threshold"),
        (b"1.5,2.25\n3.5,4.0", "Read it as"),
        (b"S.X\n..G", "Wall symbols"),
    ],
)
def test_advice_on_a_file_names_a_control_and_no_argument(content, control):
    with pytest.raises(Refused, match=f"“{control}”") as refusal:
        Conversation().open(content)
    assert not re.search(r"--[a-z]|[a-z]=|read_[a-z]", str(refusal.value))


@pytest.mark.parametrize(
    ("choice", "advice"),
    [
        ({"name": "Raster", "settings": {}, "budget": None}, "“Show an example”"),
        ({"name": "Terrain", "settings": {"costs": {".": 1}}, "budget": budget(1)}, "Give '#' one"),
        ({"name": "Visit", "settings": {"places": "*"}, "budget": None}, "paint it"),
    ],
)
def test_advice_on_a_rule_is_about_the_page(choice, advice):
    talk = Conversation(LINE)
    talk.choose(choice)
    with pytest.raises(Refused, match=advice):
        talk.ask("route")


def test_every_page_is_told_of_an_edit_and_a_new_one_can_undo_it():
    first = Conversation(LINE)
    second = Conversation(workspace=first.workspace)
    for k, steps in (2, 1), (3, 0), (4, 1), (5, 1), (4, -1):
        first.edit(steps, choices=[WALK | {"settings": {"k": k}}] * 2)
    assert (first.events, set(second.events)) == ([], {"document changed"})
    assert second.ask("catch up")["document"]["choices"][0]["settings"] == {"k": 4}
    past = Conversation(workspace=first.workspace).begun["past"]
    assert [document["choices"][0]["settings"]["k"] for document in past] == [1, 3]


def test_an_edit_can_be_a_patch_and_come_in_pieces():
    talk = Conversation(gg.Grid([".#..#."]), gg.BreakWalls(0))
    talk.choose(talk.choices[0])
    patch = {"$patch": [1, talk.map["cells"][[0, 0, 0, 0]]]}
    whole = wire.pack(
        {"ask": "edit", "document": {"map": talk.map | {"cells": patch}, "choices": talk.choices}, "steps": 1}
    )
    for piece, is_last in (whole[:9], False), (whole[9:], True):
        talk.ask("piece", content=np.frombuffer(piece, np.uint8), is_last=is_last)
    assert talk.ask("route")["cost"] == "5"


def test_a_later_explorer_offers_back_the_last_ones_work(drafts_folder):
    assert Conversation().begun["drafts"] == []
    talk = Conversation(LINE, gg.TurnCosts(), goal=gg.BORDER)
    talk.choose(talk.choices[0] | {"budget": budget(3)})
    (drafts_folder / "damaged.draft").write_bytes(b"?")
    while not (later := Conversation()).begun["drafts"]:
        time.sleep(0.01)
    [draft] = later.begun["drafts"]
    later.take("draft", name=draft["name"])
    assert (later.saved(), draft["about"]) == (talk.saved(), "1 x 3, TurnCosts")
    with pytest.raises(Refused, match="gone"):
        later.ask("draft", name="../damaged")


def test_the_page_is_told_if_no_draft_can_be_kept(drafts_folder):
    drafts_folder.rmdir()
    drafts_folder.write_text("a file is in the way")
    talk = Conversation(LINE)
    talk.choose(WALK)
    while not (problem := talk.ask("confirm")["problem"]):
        time.sleep(0.01)
    assert "“Save problem”" in problem


@pytest.mark.parametrize("name", ["mine.py:Mine", "BreakWalls(2)", "combine", "load_rule", "given"])
def test_the_page_can_choose_only_from_the_menu(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(RULE_FILE.format("return state, 1"))
    talk = Conversation(LINE)
    talk.choose({"name": name, "settings": {}, "budget": None})
    with pytest.raises(Refused, match="there is no rule"):
        talk.ask("route")


JSON = st.recursive(st.none() | st.integers(-2, 3) | st.text(max_size=2), st.lists, max_leaves=3)


@settings(max_examples=30)
@given(st.data())
def test_a_bad_request_gets_a_reply_and_spoils_nothing(data):
    talk = Conversation(LINE)
    good = talk.map
    talk.session.receive(data.draw(st.binary(max_size=12)))
    assert "error" in talk.replies.get(timeout=PATIENCE)
    with suppress(Refused):
        talk.edit(map=good | {data.draw(st.sampled_from(sorted(good))): data.draw(JSON)})
    talk.send(data.draw(st.sampled_from(["route", "layers", "inspect", "open_file", "nonsense"])))
    assert talk.replies.get(timeout=PATIENCE).keys() & {"answer", "error"}
    talk.map = good
    talk.choose(WALK)
    assert talk.ask("route")["cost"] == "2"


def test_the_widget_has_what_is_on_show_and_leaves_its_arguments_alone():
    class Mine(gg.BreakWalls):
        pass

    rule = Mine(1)
    widget = gg.explore(LINE, rule, goal=[(0, 1), (0, 2)])
    assert (widget.grid, widget.start, widget.goal) == (LINE, (0, 0), [(0, 1), (0, 2)])
    document = widget._workspace.latest.document
    changed = document | {"choices": [document["choices"][0] | {"settings": {"k": 4}}] * 2}
    edit = wire.pack({"ask": "edit", "document": changed, "steps": 1})
    widget._receive(widget, {"page": "a", "kind": "request"}, [edit])
    assert (type(widget.rule), widget.rule.k, rule.k) == (Mine, 4, 1)


@pytest.mark.parametrize(("arguments", "message"), [(([[0]],), "a Grid"), ((LINE, Tolls), "not its class")])
def test_explore_refuses_the_usual_slips(arguments, message):
    with pytest.raises(gg.GridGraphError, match=message):
        gg.explore(*arguments)


def with_server(visit):
    async def main():
        server = Server(Workspace.of())
        serving = asyncio.create_task(server.serve())
        try:
            async with aiohttp.ClientSession() as client:
                await asyncio.wait_for(visit(client, server.url), PATIENCE)
        finally:
            serving.cancel()

    asyncio.run(main())


def test_the_server_answers_only_its_own_page():
    async def visit(client, url):
        async def status(address, **headers):
            async with client.get(address, headers=headers) as response:
                return response.status

        origin, token, _ = url.rsplit("/", 2)
        assert origin.startswith("http://127.0.0.1:") and len(token) >= 32
        assert await status(url) == await status(url[:-1]) == await status(f"{url}stage/stage.js") == 200
        for address in ("", "app.js", "socket", f"{token[:-1]}/", f"{token}x/app.js", "é/"):
            assert await status(f"{origin}/{address}") == 403
        for name in ("..%2Fserver.py", "%2Fserver.py", "server.py", "stage"):
            assert await status(url + name) == 404
        for headers in ({"Host": "other.invalid"}, {"Origin": "http://other.invalid"}, {"Origin": "null"}):
            assert await status(url, **headers) == 403
            with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
                await client.ws_connect(f"{url}socket", headers=headers)

    with_server(visit)


def test_a_request_that_is_too_large_ends_only_its_own_connection():
    async def visit(client, url):
        async def reply_to(padding):
            async with client.ws_connect(f"{url}socket") as connection:
                await connection.send_bytes(wire.pack({"id": 1, "ask": "begin"}) + bytes(padding))
                return await connection.receive_bytes()

        with pytest.raises((TypeError, ConnectionError)):
            await reply_to(wire.MAX_PIECE_BYTES)
        assert "menu" in wire.unpack(await reply_to(10))["answer"]

    with_server(visit)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing.txt", "cannot read"),
        ("--rule missing.py:Mine", "cannot read"),
        ("--rule mine.py", "FILE.py:NAME"),
        ("--wall X", "need a FILE"),
        ("--goal 99,99", "off the"),
        ("--port {taken}", "cannot listen on port"),
    ],
)
def test_the_command_refuses_before_it_serves(arguments, message):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        words = arguments.format(taken=taken.getsockname()[1]).split()
        result = CliRunner().invoke(main, ["explore", "--no-browser", *words], catch_exceptions=False)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_questions_that_come_together_load_a_rule_file_once(tmp_path, monkeypatch):
    """The second must not clear away a module that the first is still importing."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "slow_part.py").write_text("import time\ntime.sleep(0.2)\n")
    (tmp_path / "mine.py").write_text("import slow_part\nimport gridgraph as gg\nrule = gg.Octile()\n")
    file = RuleFile("mine.py:rule")
    with ThreadPoolExecutor() as pool:
        first = pool.submit(file.load)
        wait_for(lambda: "slow_part" in sys.modules)
        assert file.load() is first.result()
    del sys.modules["slow_part"]


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_rule_that_a_map_comes_with_is_named_as_in_the_menu(name):
    talk = Conversation(None, Tolls())
    label = talk.begun["menu"][type(EXAMPLES[name].rule).__name__]["label"]
    assert f"“{label}”" in talk.take("example", name=name)["note"]


@pytest.mark.slow
def test_no_job_is_the_first_to_import_a_package():
    """Two that did so at once could each be given the other's half-made one."""
    script = """if True:
        import sys
        from conversation import Conversation
        talk = Conversation()
        before = set(sys.modules)
        for name in "Walls to break", "Hills and a river", "Three errands":
            talk.take("example", name=name)
            for ask in "route layers search curve savings ties agreement size approaches machine".split():
                talk.ask(ask)
        talk.ask("examination"), talk.ask("distinguish")
        print(*(name for name in set(sys.modules) - before if hasattr(sys.modules[name], "__path__")))
    """
    imported = subprocess.check_output([sys.executable, "-c", script], cwd=Path(__file__).parent, text=True)
    assert [name for name in imported.split() if name.startswith(("scipy", "networkx", "gridgraph"))] == []
