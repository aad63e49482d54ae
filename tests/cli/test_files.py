"""No command destroys a file, or leaves one behind."""

import errno
import gzip
import io
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import hmmtag
from hmmtag.cli import console
from hmmtag.model import catalog
from hmmtag.text.lines import ReadOptions, read_blocks
from tests.running import TAGGED, error_of, finish, run, start, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses signals, owners and devices")
MODEL_MAKERS = [f"train {TAGGED}", "merge en-upos", "baum-welch --states 2"]


@pytest.mark.parametrize("command", ["tag", "segment", "sample -m boxes", f"train {TAGGED}"])
def test_a_read_only_file_is_refused(command):
    os.chmod(write("out.txt", "old"), 0o444)
    assert error_of(f"{command} -o out.txt", "a") == "out.txt: cannot write: the file is read-only"
    assert Path("out.txt").read_text() == "old"


@pytest.mark.parametrize("may_give_away", [True, False])
def test_a_replaced_file_keeps_its_mode_and_its_owner(may_give_away, monkeypatch):
    def refuse(*_):
        raise PermissionError

    os.chmod(write("out.txt", "an older and longer text"), 0o660)
    if os.geteuid() == 0:
        os.chown("out.txt", 1234, 5678)
    if not may_give_away:
        monkeypatch.setattr(os, "chown", refuse)
    old = os.stat("out.txt")
    run("tag -o out.txt", "Go")
    new = os.stat("out.txt")
    assert (new.st_mode, new.st_uid, new.st_gid) == (old.st_mode, old.st_uid, old.st_gid)
    assert [path.read_text() for path in Path().iterdir()] == ["Go/VB\n"]


@pytest.mark.parametrize("command", MODEL_MAKERS)
@pytest.mark.parametrize(
    "old", [b"Dogs/NNS bark/VBP\n", gzip.compress(b"Dogs/NNS\n"), b"format: 1\nsealed: true\n"]
)
def test_a_model_replaces_no_other_file(command, old):
    write("part1.txt", old)
    assert error_of(f"{command} -o part1.txt", "a b", status=2).endswith("add --overwrite")
    assert Path("part1.txt").read_bytes() == old


def test_a_hand_written_local_model_needs_overwrite():
    by_hand = Path(catalog.bundled_path("weather")).read_bytes()
    write("models/tagger.yaml", by_hand)
    assert "--overwrite" in error_of(f"train {TAGGED}", status=2)
    assert Path("models/tagger.yaml").read_bytes() == by_hand
    run(f"train {TAGGED} --overwrite")
    assert run("tag", "The dog") == "The/DT dog/NN\n"
    assert "also an input" in error_of(f"train {write('a', 'a/A')} -o a --overwrite", status=2)


@pytest.mark.parametrize("name", ["m.yaml", "m.yaml.gz"])
def test_a_model_replaces_an_empty_file_or_another_model(name):
    write(name, "")
    for command in ("baum-welch --states 2", "train --plain", "train"):
        run(f"{command} -o {name}", "a/A b/B")
    assert run(f"tag -m {name}", "a b") == "a/A b/B\n"


@pytest.mark.parametrize("command", ["tag e.txt", "segment", "score e.txt", "tag -u e.txt"])
def test_an_input_is_never_appended_to(command):
    write("e.txt", "a\n")
    with (
        open("e.txt", "rb") as reading,
        open("e.txt", "ab") as appending,
        start(command, stdin=reading, stdout=appending) as process,
    ):
        assert b"it is also" in process.stderr.read()
    assert (process.returncode, Path("e.txt").read_text()) == (2, "a\n")


@pytest.mark.parametrize("name", ["out.gz", "out.GZ"])
def test_a_gz_output_is_packed_and_always_the_same(name):
    run(f"tag -o {name}", "Go")
    packed = Path(name).read_bytes()
    assert gzip.decompress(packed) == b"Go/VB\n"
    assert packed[3:8] == bytes(5)  # no name, and no time


def test_packed_output_is_read_back(monkeypatch):
    run("tag -o corpus.gz", "Go")
    hmmtag.train(hmmtag.read_corpus("corpus.gz")).save("m.gz")
    assert run("tag -m m.gz", "Go") == "Go/VB\n"
    packed = Path("m.gz").read_bytes()
    assert run(f"tag -m {write('plain.gz', gzip.decompress(packed))}", "Go") == "Go/VB\n"
    assert "cut short" in error_of(f"tag -m {write('cut.gz', packed[:-9])}")
    monkeypatch.setattr(catalog, "MAX_FILE_BYTES", len(packed))
    assert "over the limit" in error_of("tag -m m.gz")


@pytest.mark.parametrize("command", ["tag", f"train {TAGGED}"])
@pytest.mark.parametrize("name", ["newdir/", "newdir/.", "."])
def test_a_folder_is_no_output(command, name):
    assert "it names a folder" in error_of(f"{command} -o {name}", "a")
    assert not os.listdir()


@pytest.mark.parametrize("command", ["--help", "tag --help", "--version"])
def test_help_on_a_full_disk(command):
    with open("/dev/full", "wb") as full:
        assert finish(command, stdout=full) == (1, None, "<stdout>: No space left on device\n")


@pytest.mark.parametrize("module", ["click", "numpy"])
def test_ctrl_c_during_start_up(module):
    program = f"""if True:
        import signal, sys
        signal.signal(signal.SIGINT, signal.default_int_handler)
        def interrupt(event, arguments):
            if event == "import" and arguments[0] == "{module}":
                signal.raise_signal(signal.SIGINT)
        sys.addaudithook(interrupt)
        from hmmtag.cli import main
        main()
    """
    done = subprocess.run([sys.executable, "-c", program, "tag"], input=b"", capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"")


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_leaves_no_temporary_file(name):
    number = getattr(signal, name)
    write("out.txt", "old")
    with start("tag -o out.txt", preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as job:
        while len(os.listdir()) < 2 and job.poll() is None:
            time.sleep(0.01)
        job.send_signal(number)
        assert (job.stderr.read(), job.wait()) == (b"", 128 + number)
    assert [path.read_text() for path in Path().iterdir()] == ["old"]


def test_a_pipe_that_claims_to_be_seekable_is_answered_at_once(monkeypatch):
    class AsOnWindows(io.BufferedReader):
        def seekable(self):
            return True

    reading, writing = os.pipe()
    with AsOnWindows(io.FileIO(reading)) as pipe, ThreadPoolExecutor(1) as pool:
        monkeypatch.setattr(sys, "stdin", type("Stdin", (), {"buffer": pipe}))
        blocks = read_blocks("-", ReadOptions(eager=True))
        with open(writing, "wb", buffering=0) as typing:
            typing.write(b"one line\n")
            assert pool.submit(next, blocks).result(timeout=20).text == "one line\n"
        assert not list(blocks)


def test_einval_from_a_pipe_is_a_closed_pipe(monkeypatch):
    class AsOnWindows(io.FileIO):
        def write(self, _):
            raise OSError(errno.EINVAL, "Invalid argument")

    reading, writing = os.pipe()
    os.close(reading)
    for file, error in [(writing, BrokenPipeError), ("out.txt", hmmtag.HmmtagError)]:
        with io.TextIOWrapper(AsOnWindows(file, "w")) as stdout, monkeypatch.context() as patch:
            patch.setattr(sys, "stdout", stdout)
            with pytest.raises(error):
                console.write_text("a")
