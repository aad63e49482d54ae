"""Each way to install gives a working hmmtag, in a new environment outside the checkout."""

import shutil
import subprocess
import sys
import tarfile
import venv
import zipfile

import pytest

from hmmtag.options import BUNDLED_MODELS
from tests.public import ROOT

pytestmark = pytest.mark.install


def output(*command, stdin=""):
    return subprocess.run(
        command, input=stdin, check=True, stdout=subprocess.PIPE, encoding="utf-8"
    ).stdout


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """Packages of the last commit, built beside a locally trained model that must not ship."""
    clone = tmp_path_factory.mktemp("clone")
    output("git", "clone", "--quiet", ROOT, clone)
    shutil.copy(clone / "models/bear.yaml", clone / "models/tagger.yaml")
    output(sys.executable, "-m", "build", clone)
    (wheel,), (archive,) = clone.glob("dist/*.whl"), clone.glob("dist/*.tar.gz")
    return {"wheel": wheel, "archive": archive, "git": f"git+{clone.as_uri()}"}


def test_what_ships(built):
    with zipfile.ZipFile(built["wheel"]) as wheel, tarfile.open(built["archive"]) as archive:
        names = wheel.namelist()
        assert not any(name.endswith("/tagger.yaml") for name in archive.getnames())
    assert "hmmtag/py.typed" in names
    assert {name for name in names if name.endswith(".yaml")} == {
        f"hmmtag/bundled/{name}.yaml" for name in BUNDLED_MODELS
    }


@pytest.mark.parametrize("way", ["wheel", "archive", "git"])
def test_it_works_once_installed(built, way, tmp_path):
    venv.create(tmp_path / "env", with_pip=True)
    python, program = (tmp_path / "env/bin" / name for name in ("python", "hmmtag"))
    output(python, "-m", "pip", "install", "--quiet", built[way])
    assert (
        output(program, "tag", stdin="The bear\n我爱北京") == "The/DT bear/NN\n我/r 爱/v 北京/ns\n"
    )
    assert output(python, "-m", "hmmtag", "segment", stdin="我們在學習") == "我們 在 學習\n"
