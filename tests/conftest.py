import pytest
from hypothesis import HealthCheck, settings

import hmmtag
from tests.public import PUBLIC

pytest.register_assert_rewrite("tests.running")

settings.register_profile(
    "quick",
    max_examples=60,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.register_profile("long", settings.get_profile("quick"), max_examples=3000)
settings.load_profile("quick")


def pytest_runtest_setup(item):
    if item.get_closest_marker("public") and not (PUBLIC / "ud-english-ewt").is_dir():
        pytest.skip("needs the public corpora: make corpora")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HMMTAG_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True)
def in_temporary_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def english():
    return hmmtag.load_tagger("en-penn")


@pytest.fixture(scope="session")
def chinese():
    return hmmtag.load_segmenter("zh-seg")
