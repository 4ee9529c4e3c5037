"""`course serve`: serves the site on loopback, rebuilds it on a change, and reloads the page."""

import json
import multiprocessing
import re
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib import import_module
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from watchfiles import Change, DefaultFilter, watch

from .errors import CourseError, plain_errors
from .warm_up import warm_up

RELOAD = b"""<p id="build-failed" role="alert" hidden style="position: fixed; inset: auto 0 0;
  z-index: 9999; margin: 0; padding: 0.6em 1em; font: 16px sans-serif; color: white;
  background: #a11">The build failed, so this is the last good page. The terminal says why.</p>
<script>
(async function follow(build) {
  // The server answers when it has news. A browser has few connections, so hidden tabs do not ask.
  const asked = document.hidden ? null : fetch(`/__build?${build}`).then((reply) => reply.json());
  const news = await asked?.catch(() => null);
  if (news && news.build !== build) return location.reload();
  document.getElementById("build-failed").hidden = !news?.failed;
  setTimeout(follow, news ? 0 : 200, build);
})("%b");
</script>"""
MADE_LATER = ("/notebooks/", "/run/", "/search-index/")  # than the pages
WITH_CHECKSUM = re.compile(r"/_static/.*\?(v|digest)=")
MISSING = b"""<!doctype html><html lang="en"><title>Not here</title>
<p>The site has nothing at this address. If a build puts a page here, it will appear.
<p>The PDF and the EPUB are made by <code>course build</code> alone. <a href="/">Home</a></p>"""


class PreviewServer(ThreadingHTTPServer):
    def __init__(self, port: int, site: Path) -> None:
        super().__init__(("127.0.0.1", port), PreviewHandler)
        self.site = self.folder = site
        self.last_build, self.failed, self.reloaded = "0", False, threading.Condition()
        self.wait_for_build: Callable[[], None] = lambda: None

    @property
    def is_ahead(self) -> bool:
        """Whether it shows the pages of a build that has not yet ended."""
        return self.folder != self.site

    def follow(self, folders: Iterable[Path]) -> bool:
        """Show a build's pages as soon as they are written, and take them back if it then fails."""
        for folder in folders:
            if folder == self.site:  # the same pages, so nothing is reloaded
                self.folder = folder
                return True
            self._reload_from(folder)
        if self.is_ahead:
            self._reload_from(self.site)
        self.failed = True
        return False

    def _reload_from(self, folder: Path) -> None:
        with self.reloaded:
            self.folder, self.last_build, self.failed = folder, str(time.time_ns()), False
            self.reloaded.notify_all()

    def wait_for_another(self, build: str) -> None:
        """For a second at most, so that a failure is soon told too."""
        with self.reloaded:
            self.reloaded.wait_for(lambda: self.last_build != build, timeout=1)


class PreviewHandler(SimpleHTTPRequestHandler):
    server: PreviewServer

    def handle(self) -> None:
        with suppress(ConnectionError):  # The browser has left the page.
            super().handle()

    def do_GET(self) -> None:
        address, build = urlsplit(self.path).path, self.server.last_build
        if address == "/__build":
            self.server.wait_for_another(urlsplit(self.path).query)
            news = {"build": self.server.last_build, "failed": self.server.failed}
            return self._reply(200, json.dumps(news).encode(), "application/json")
        file = self._file(address)
        is_missing = file.suffix != ".html" and not file.exists()
        if self.server.is_ahead and (is_missing or address.startswith(MADE_LATER)):
            self.server.wait_for_build()
            file = self._file(address)
        script = RELOAD % build.encode()
        if not file.exists():
            self._reply(404, MISSING + script)
        # A reload would stop the browser's Python.
        elif file.suffix == ".html" and file.is_file() and not address.startswith("/run/"):
            self._reply(200, file.read_bytes() + script)
        else:
            super().do_GET()

    def send_response(self, code: int, message: str | None = None) -> None:
        super().send_response(code, message)
        if code == 200 and WITH_CHECKSUM.search(self.path):  # A reload need not ask for it again.
            self.send_header("Cache-Control", "max-age=86400")

    def translate_path(self, path: str) -> str:
        self.directory = str(self.server.folder)  # It can change while a request waits.
        return super().translate_path(path)

    def _file(self, address: str) -> Path:
        return Path(self.translate_path(address + "index.html" * address.endswith("/")))

    def _reply(self, status: int, content: bytes, kind: str = "text/html; charset=utf-8") -> None:
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments: Any) -> None:
        pass


class NextBuild:
    """A process that loads Sphinx while the author types, builds once when told to, and ends."""

    def __init__(self, root: Path) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, far_end = context.Pipe()
        self.process = context.Process(target=_build_when_told, args=(root, far_end), daemon=True)
        self.process.start()
        far_end.close()

    def run(self) -> Iterator[Path]:
        """Each folder that the build has to show."""
        self.pipe.send("build")
        with suppress(EOFError):  # It failed, and has said why.
            while True:
                yield self.pipe.recv()

    def wait(self) -> None:
        wait([self.process.sentinel])


def _build_when_told(root: Path, pipe: Connection) -> None:
    def show(folder: Path) -> None:
        with suppress(BrokenPipeError):  # The server has ended, and the build can still finish.
            pipe.send(folder)

    try:
        warm_up(root)
        pipe.recv()
        with plain_errors():
            import_module("dmbook.build").preview(root, show)
    except (EOFError, KeyboardInterrupt):  # The server has ended.
        return


def serve(root: Path, port: int) -> None:
    try:
        server = PreviewServer(port, root / "_build" / "html")
    except (OSError, OverflowError) as error:
        raise CourseError(f"Cannot serve on port {port}: {error}. Try another --port.") from None
    threading.Thread(target=server.serve_forever, daemon=True).start()
    ordinary = DefaultFilter()

    def is_source(change: Change, path: str) -> bool:
        parts = Path(path).relative_to(root).parts
        return ordinary(change, path) and not any(p == "_build" or p[0] == "." for p in parts)

    # The first, empty batch comes once the watcher runs, so no edit during that build is missed.
    batches = watch(root, watch_filter=is_source, step=10, rust_timeout=200, yield_on_timeout=True)
    next_build, first = NextBuild(root), True
    for changes in batches:
        if not changes and not first:
            continue
        if any("dmbook" in Path(path).parts for _, path in changes):
            next_build.process.terminate()  # It has loaded the old code.
            next_build = NextBuild(root)
        server.wait_for_build = next_build.wait
        if server.follow(next_build.run()):
            print(f"Up to date at http://127.0.0.1:{server.server_port}/", flush=True)
        else:
            print("Waiting for your next change.", flush=True)
        next_build, first = NextBuild(root), False
