import hashlib
import shutil
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from corpora.fetch import HERE, SOURCES, Source, fetch
from tests.running import write

CHECKSUM = hashlib.sha256(b"words").hexdigest()


@pytest.fixture
def upstream(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    write("upstream/inner/a.txt", "words")
    for kind in ("zip", "gztar"):
        shutil.make_archive("upstream/all", kind, "upstream", "inner")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "upstream")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize(
    ("url", "member"), [("inner/{}", None), ("all.zip", "inner/{}"), ("all.tar.gz", "inner/{}")]
)
def test_downloads(upstream, url, member):
    sources = {"some": Source(f"{upstream}/{url}", member)}
    fetch(f"{CHECKSUM}  some/a.txt", sources, Path("public"), None)
    assert Path("public/some/a.txt").read_text() == "words"


def test_a_file_with_a_source_of_its_own(upstream):
    shutil.copy("upstream/all.zip", "upstream/all.whl")
    sources = {"some/b.txt": Source(f"{upstream}/all.whl", "inner/a.txt")}
    fetch(f"{CHECKSUM}  some/b.txt", sources, Path("public"), None)
    assert Path("public/some/b.txt").read_text() == "words"


@pytest.mark.parametrize(("name", "message"), [("a.txt", "checksum"), ("b.txt", "404")])
def test_a_wrong_or_missing_file_is_not_kept(upstream, name, message):
    with pytest.raises(SystemExit, match=message):
        fetch(f"00  some/{name}", {"some": Source(upstream + "/inner/{}")}, Path("public"), None)
    assert not Path("public").exists()


def test_a_local_copy():
    write("copy/unihan/a.txt", "words")
    fetch(f"{CHECKSUM}  unihan/a.txt", SOURCES, Path("public"), Path("copy"))
    assert Path("public/unihan/a.txt").read_text() == "words"


def test_every_file_has_a_source():
    names = (HERE / "SHA256SUMS").read_text().split()[1::2]
    assert {name if name in SOURCES else name.partition("/")[0] for name in names} == set(SOURCES)
