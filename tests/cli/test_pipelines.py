"""The commands as real processes."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from tests.running import PROGRAM, TAGGED, error_of, finish, invoke, run, start, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses signals and terminals")
SENTENCE = b"The bear is on the move.\n"


@pytest.fixture
def large():
    lines = (
        f"Line {n} isn't 我们 {'long ' * (n % 7)}.\n第{n}个学生在图书馆。\n" for n in range(40_000)
    )
    return write("large.txt", "".join(lines))


@pytest.mark.parametrize("command", ["tag", "segment", "score", "tag --input-format columns"])
def test_a_line_is_answered_while_the_pipe_stays_open(command):
    with start(command) as process:
        for _ in range(2):
            process.stdin.write(b"bear\n\n")
            process.stdin.flush()
            answer = process.stdout.readline() + process.stdout.readline()
            assert answer.decode() == run(command, "bear\n\n")
        assert process.communicate() == (b"", b"")
    assert process.returncode == 0


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_closed_pipe_ends_quietly(large, jobs):
    with start(f"tag -j {jobs} {large}") as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_ctrl_c_ends_quietly():
    with start("tag", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        process.stdin.write(SENTENCE)
        process.stdin.flush()
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == (b"", 130)


@pytest.mark.parametrize(
    "settings",
    [
        {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"},
        {"PYTHONIOENCODING": "cp1252"},
    ],
)
def test_the_locale_changes_nothing(settings):
    for command in ("segment -d ｜", "explain -m boxes '红 白'"):
        status, out, err = finish(command, "我爱北京".encode(), env=os.environ | settings)
        assert (status, out.decode(), err) == (0, run(command, "我爱北京"), "")


def on_a_terminal(command, stream, stdin=SENTENCE, **settings):
    reading, terminal = os.openpty()
    environment = {"TERM": "xterm", "HMMTAG_CACHE": os.environ["HMMTAG_CACHE"], **settings}
    with start(command, **{stream: terminal}, env=environment) as process:
        os.close(terminal)
        process.communicate(stdin)
    shown = b""
    with suppress(OSError), open(reading, "rb", buffering=0) as screen:
        while chunk := screen.read(4096):
            shown += chunk
    return shown.decode()


def test_tags_are_coloured_on_a_terminal_unless_unwanted():
    assert "mDT\x1b[0m bear/" in on_a_terminal("tag", "stdout")
    assert on_a_terminal("tag", "stdout", NO_COLOR="1").startswith("The/DT bear/NN ")


def test_progress_is_drawn_only_on_a_terminal(large, monkeypatch, capsys):
    from hmmtag.cli import console

    monkeypatch.setattr(console, "_PATIENCE", 0)
    with console.progress([large], hidden=False) as bar:
        assert bar is None
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with console.progress([large], hidden=False) as bar:
        bar(os.path.getsize(large) // 2 + 1)
    drawn = capsys.readouterr().err
    assert f"[{'#' * 18}{'-' * 18}]   50%  1.5 MB" in drawn
    assert drawn.endswith("\x1b[?25h\n")  # the cursor is shown again
    with console.progress(["-"], hidden=False) as bar:
        bar(2_000_000)
    assert "]  2.0 MB" in capsys.readouterr().err


@pytest.mark.parametrize("command", ["tag -f conllu", "segment --confidence"])
def test_any_number_of_jobs_gives_the_same_bytes(large, command):
    alone = finish(f"{command} -j 1 {large}")
    assert alone[0] == 0
    assert finish(f"{command} -j 3 {large}") == alone
    assert finish(f"{command} -j 2", Path(large).read_bytes()) == alone


def test_any_number_of_jobs_gives_the_same_model():
    corpus = write(
        "corpus.txt", b"".join(TAGGED.read_bytes() + b"w%d/NN\n" % n for n in range(6000))
    )
    assert finish(f"train -j 1 {corpus} -o -") == finish(f"train -j 3 {corpus} -o -")


def test_a_slow_reader_holds_back_the_input_and_a_dead_worker_fails_the_run():
    huge = write("huge.txt", SENTENCE * 2_000_000)
    with open(huge, "rb") as file, start("tag -j 2", stdin=file) as process:
        process.stdout.read(1 << 20)
        time.sleep(1)
        assert os.lseek(file.fileno(), 0, os.SEEK_CUR) < 8 << 20
        (worker,) = psutil.Process(process.pid).children()
        worker.kill()
        _, message = process.communicate()
    assert process.returncode == 1
    assert message == b"a worker process died, perhaps for lack of memory; try -j 1\n"


@pytest.mark.parametrize("jobs", [1, 2])
def test_the_lines_before_bad_bytes_are_written(jobs):
    path = write("text.txt", SENTENCE * 100_000 + b"caf\xe9\n" + SENTENCE)
    status, out, err = finish(f"tag -j {jobs} {path}")
    assert (status, out.count(b"\n")) == (1, 100_000)
    assert err.startswith("text.txt:100001: the text is not valid utf-8; name its encoding with")


def test_an_output_file_is_whole_or_untouched(tmp_path):
    write("out.txt", "old")
    error_of("tag -o out.txt", SENTENCE + b"\xff\n")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
    assert run("tag -o out.txt", SENTENCE) == ""
    assert Path("out.txt").read_text() == run("tag", SENTENCE)


@pytest.mark.parametrize(
    "command", ["tag", "segment", "train", "score", "evaluate", "merge", "tag -u"]
)
def test_an_input_is_never_the_output(command):
    write("a.txt", "a/DT\n")
    os.symlink("a.txt", "b.txt")
    assert error_of(f"{command} a.txt -o b.txt", status=2) == (
        "b.txt: it is also an input; name another output with -o"
    )
    assert Path("a.txt").read_text() == "a/DT\n"


def test_files_that_cannot_be_read_or_written():
    assert error_of("tag missing.txt") == "missing.txt: cannot read: No such file or directory"
    assert error_of("tag .") == ".: cannot read: Is a directory"
    assert error_of("tag -o /dev/full", "a") == "/dev/full: cannot write: No space left on device"
    assert error_of(f"tag {write('a.gz', b'plain')}").startswith("a.gz: cannot read: Not a gzip")


def limited(**limits):
    import resource

    def apply():
        for name, size in limits.items():
            resource.setrlimit(getattr(resource, f"RLIMIT_{name}"), (size, size))

    return apply


def test_a_full_disk_leaves_the_old_model(tmp_path):
    write("m.yaml", "old")
    result = finish(f"train {TAGGED} --overwrite -o m.yaml", preexec_fn=limited(FSIZE=1000))
    assert result == (1, b"", "m.yaml: cannot write: File too large\n")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_train_killed_as_it_saves_leaves_the_old_model():
    write("m.yaml", "old")
    die = "import os, hmmtag.cli; os.fsync = lambda _: os.kill(os.getpid(), 9); hmmtag.cli.main()"
    done = subprocess.run([sys.executable, "-c", die, "train", TAGGED, "--overwrite", "-om.yaml"])
    assert (done.returncode, Path("m.yaml").read_text()) == (-9, "old")


@pytest.mark.parametrize(
    ("command", "limit"),
    [
        ("tag endless.txt", "64 MiB"),
        ("train endless.txt", "64 MiB"),
        ("segment -u endless.txt", "64 MiB"),
        ("tag -m endless.txt", "1 GiB"),
    ],
)
def test_input_past_a_limit_is_refused_in_bounded_memory_and_time(command, limit):
    with open("endless.txt", "wb") as file:
        file.write(b"a" * 2000)
        file.truncate(4 << 30)
    status, _, err = finish(command, preexec_fn=limited(AS=1 << 30, CPU=20))
    assert (status, err.count("\n")) == (1, 1)
    assert f"over the limit of {limit}" in err


def test_help_has_examples_and_needs_no_numpy():
    names = [line.split()[0] for line in run("--help").split("Commands:\n")[1].splitlines()[:10]]
    assert all(f"hmmtag {name}" in run(f"{name} --help").split("Example:")[1] for name in names)
    imports = subprocess.run(
        [sys.executable, "-X", "importtime", *PROGRAM[1:], "--help"], capture_output=True
    )
    assert b"click" in imports.stderr
    assert b"numpy" not in imports.stderr


def test_completion_offers_model_names():
    words = {
        "_HMMTAG_COMPLETE": "bash_complete",
        "COMP_WORDS": "hmmtag tag -m zh",
        "COMP_CWORD": "3",
    }
    assert finish("", env=os.environ | words)[1].split() == [b"plain,zh-seg", b"plain,zh-pos"]


@pytest.mark.parametrize(
    "command",
    [
        "tag --nbest 0",
        "tag --keep-tags",
        "tag --confidence -f slash",
        "tag --encoding klingon",
        "segment --search -f tsv",
        "train --alpha 0",
        "train --alpha nan",
        "merge boxes boxes --weight 1 -o x",
        "merge boxes --weight 0 -o x",
        "sample --length 0",
    ],
)
def test_bad_usage(command):
    result = invoke(command)
    assert (result.exit_code, result.stdout) == (2, "")
    assert "Error: " in result.stderr


def test_an_output_that_names_an_open_stream_is_written_in_place():
    with open(write("log.txt", "before\n"), "ab") as log:
        assert finish("tag -o /dev/stdout", b"Go", stdout=log)[0] == 0
    assert Path("log.txt").read_text() == "before\nGo/VB\n"
