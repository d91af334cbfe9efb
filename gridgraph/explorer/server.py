"""Serve the page to one user's browser, on loopback only."""

from __future__ import annotations

import asyncio
import secrets
import socket
from collections.abc import Callable
from contextlib import suppress
from pathlib import PurePosixPath

from aiohttp import WSMsgType, web

from gridgraph.errors import InputError
from gridgraph.explorer import page_files
from gridgraph.explorer.menu.rule_file import RuleFile
from gridgraph.explorer.session import Session
from gridgraph.explorer.wire import MAX_PIECE_BYTES
from gridgraph.explorer.workspace import Workspace

_LOOPBACK = "127.0.0.1"
_SECONDS_BETWEEN_LOOKS = 0.2  # At the rule's file.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Server:
    """It listens as soon as it is made, so `url` can be opened at once. Port 0 is any that is free."""

    def __init__(self, workspace: Workspace, port: int = 0) -> None:
        try:
            self._socket = socket.create_server((_LOOPBACK, port))
        except OSError as error:
            raise InputError(f"cannot listen on port {port}: {error.strerror}; choose another") from None
        port = self._socket.getsockname()[1]
        # The token is a folder, so that the page's relative links carry it and no cookie is needed.
        self._token = secrets.token_urlsafe(24)
        self.url = f"http://{_LOOPBACK}:{port}/{self._token}/"
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in (_LOOPBACK, "localhost")}
        self._workspace, self._files = workspace, page_files()
        self._sessions: set[Session] = set()

    async def serve(self) -> None:
        """Run until cancelled."""
        application = web.Application()
        application.router.add_get("/{path:.*}", self._handle)
        runner = web.AppRunner(application, access_log=None, shutdown_timeout=0.1)
        await runner.setup()
        try:
            await web.SockSite(runner, self._socket).start()
            for rule in list(self._workspace.menu.added.values()):
                if isinstance(rule, RuleFile):
                    await self._watch(rule)
            await asyncio.Event().wait()
        finally:
            await runner.cleanup()

    async def _watch(self, file: RuleFile) -> None:
        seen = file.version()
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
            before, seen = seen, file.version()
            if before != seen:
                for session in self._sessions:
                    session.reload_rule()

    async def _handle(self, request: web.Request) -> web.StreamResponse:
        token, slash, name = request.match_info["path"].partition("/")
        host, origin = request.headers.get("Host"), request.headers.get("Origin")
        # Another site can point its own name at loopback, or send a request from its page.
        if host not in self._hosts or origin not in (None, f"http://{host}"):
            raise web.HTTPForbidden(text="The explorer answers only its own page.")
        if not secrets.compare_digest(token.encode(errors="replace"), self._token.encode()):
            raise web.HTTPForbidden(text="Open the whole address that gridgraph explore printed.")
        if not slash:
            raise web.HTTPFound(f"/{self._token}/")
        if name == "socket":
            return await self._converse(request)
        name = name or "index.html"
        if name not in self._files:
            raise web.HTTPNotFound
        content_type = _TYPES[PurePosixPath(name).suffix]
        return web.Response(text=self._files[name], content_type=content_type, headers=_HEADERS)

    async def _converse(self, request: web.Request) -> web.WebSocketResponse:
        # On loopback, compressing takes longer than it saves.
        connection = web.WebSocketResponse(max_msg_size=MAX_PIECE_BYTES, compress=False)
        await connection.prepare(request)
        replies: asyncio.Queue[bytes] = asyncio.Queue()
        session = Session(self._workspace, _from_any_thread(replies.put_nowait))
        sender = asyncio.create_task(_send_all(replies, connection))
        self._sessions.add(session)
        try:
            async for message in connection:
                if message.type is WSMsgType.BINARY:
                    session.receive(message.data)
        finally:
            self._sessions.remove(session)
            session.close()
            sender.cancel()
        return connection


def _from_any_thread(call: Callable[[bytes], None]) -> Callable[[bytes], None]:
    loop = asyncio.get_running_loop()

    def call_in_loop(data: bytes) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            loop.call_soon_threadsafe(call, data)

    return call_in_loop


async def _send_all(replies: asyncio.Queue[bytes], connection: web.WebSocketResponse) -> None:
    with suppress(ConnectionError):
        while True:
            await connection.send_bytes(await replies.get())
