import subprocess
import sys

import pytest

from hmmtag.compute.threads import meanwhile

LATE = """
import threading

def work():
    threading.main_thread().join()
    import hmmtag
    print(hmmtag.train([[("dogs", "N"), ("bark", "V")]]).pairs("dogs bark"))

threading.Thread(target=work).start()
"""


def test_an_error_reaches_whoever_waits():
    wait = meanwhile(int, "seven")
    with pytest.raises(ValueError, match="seven"):
        wait()


@pytest.mark.skipif((3, 12) <= sys.version_info < (3, 12, 3), reason="Python refuses such threads")
def test_a_model_compiles_after_the_main_thread_has_ended():
    done = subprocess.run([sys.executable, "-c", LATE], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("[('dogs', 'N'), ('bark', 'V')]\n", "")
