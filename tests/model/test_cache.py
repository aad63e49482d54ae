import os
import random
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from hmmtag.model import cache
from tests.running import TAGGED, run, start, write

LINE, ANSWER = "The young dog sleeps.", "The/DT young/JJ dog/NN sleeps/VBZ ./.\n"


@pytest.fixture
def folder(monkeypatch, tmp_path):
    monkeypatch.setenv("HMMTAG_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "SMALL_SOURCE", 0)
    run(f"train {TAGGED} -o m.yaml")
    cache._deadline.cache_clear()
    return tmp_path / "cache"


def test_a_damaged_file_is_written_again(folder):
    assert run("tag -m m.yaml", LINE) == ANSWER
    (path,) = folder.iterdir()
    whole, rng = path.read_bytes(), random.Random(0)
    places = [0, 5, 20, *rng.sample(range(len(whole) // 2, len(whole)), 10)]
    flipped = [whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :] for at in places]
    for damaged in (b"", whole[:3], whole[:5000], whole[:-4096], whole + b"x", *flipped):
        path.unlink()
        path.write_bytes(damaged)
        assert run("tag -m m.yaml", LINE) == ANSWER
        assert path.read_bytes() == whole


def test_a_chinese_sentence_compiles_no_english_model(tmp_path, monkeypatch):
    monkeypatch.setenv("HMMTAG_CACHE", str(tmp_path / "cache"))
    assert run("tag", "我爱北京\n") == "我/r 爱/v 北京/ns\n"
    assert sorted(path.name[:6] for path in (tmp_path / "cache").iterdir()) == ["zh-pos", "zh-seg"]


def test_an_unwritable_folder_changes_nothing(folder):
    folder.write_text("a file is in the way")
    assert run("tag -m m.yaml", LINE) == ANSWER


def test_a_changed_model_is_compiled_again(folder):
    run("tag -m m.yaml", LINE)
    before = os.stat("m.yaml")
    write("m.yaml", Path("m.yaml").read_text().replace("JJ", "JX"))
    os.utime("m.yaml", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert run("tag -m m.yaml", LINE) == ANSWER.replace("JJ", "JX")


def test_it_is_bounded_and_leaves_other_files_alone(folder, monkeypatch):
    monkeypatch.setattr(cache, "MAX_FILES", 2)
    write(folder / "notes.txt", "mine")
    for number in range(4):
        run(f"tag -m m.yaml -u {write('words.txt', f'word{number}')}", LINE)
    assert sorted(path.suffix for path in folder.iterdir()) == [".compiled", ".compiled", ".txt"]


def test_first_runs_at_the_same_time(folder):
    processes = [start("tag -m en-penn") for _ in range(3)]
    for process in processes:
        process.stdin.write(LINE.encode())
        process.stdin.flush()
    assert [process.communicate() for process in processes] == [(ANSWER.encode(), b"")] * 3
    assert len(list(folder.iterdir())) == 1


def test_those_that_start_together_compile_once(folder):
    pytest.importorskip("fcntl")
    calls = []

    def compile_slowly():
        calls.append(time.sleep(0.1))
        return cache.Compiled(answer=42)

    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(lambda _: cache.cached("key", 1, compile_slowly), range(3)))
    assert (results, len(calls)) == ([{"answer": 42}] * 3, 1)


def test_a_lock_that_is_never_given_up_is_passed_by(folder, monkeypatch):
    fcntl = pytest.importorskip("fcntl")
    monkeypatch.setattr(cache, "_PATIENCE", 0.05)
    folder.mkdir()
    fcntl.flock(lock := os.open(folder, os.O_RDONLY), fcntl.LOCK_EX)
    assert run(f"tag -m m.yaml -u {write('words.txt', 'young')}", LINE) == ANSWER
    assert len(list(folder.iterdir())) == 2
    os.close(lock)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no XDG folders")
def test_a_relative_xdg_folder_is_ignored(monkeypatch, tmp_path):
    monkeypatch.delenv("HMMTAG_CACHE")
    monkeypatch.setenv("HOME", str(tmp_path))
    for value, base in [("here", tmp_path / ".cache"), ("", tmp_path / ".cache"), ("/x", "/x")]:
        monkeypatch.setenv("XDG_CACHE_HOME", value)
        assert cache.folder() == f"{base}/hmmtag"
