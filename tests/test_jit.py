"""The cache of compiled kernels, as a cluster uses it."""

import os
import subprocess
import sys

import pytest
from numba import njit

from partwhole.jit import REORDER, helper

SOURCE = """
from partwhole.jit import kernel

@kernel
def double(x):
    return 2 * x

assert double(2) == 4
print(sum(double.stats.cache_misses.values()))
"""


@pytest.fixture
def start(tmp_path):
    """Starts a process that prints how often it had to compile."""
    (tmp_path / "doubling.py").write_text(SOURCE)
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    command = [sys.executable, "-c", "import doubling"]
    return lambda **env: subprocess.Popen(command, cwd=tmp_path, env=inherited | env, stdout=subprocess.PIPE)


def compiled(process):
    return int(process.communicate()[0])


def test_processes_that_start_together_compile_once(start):
    assert sorted(map(compiled, [start(), start()])) == [0, 1]


def test_each_kind_of_processor_has_files_of_its_own(start, tmp_path):
    kinds = [{}, {"NUMBA_CPU_NAME": "generic"}]
    assert [compiled(start(**kind)) for kind in kinds * 2] == [1, 1, 0, 0]
    assert len(list(tmp_path.rglob("*.nbi"))) == 2


def test_with_nowhere_else_to_write_a_private_temporary_folder_is_used(start, tmp_path):
    blocked = tmp_path / "__pycache__"
    blocked.touch()  # not even root can make a folder there
    env = {"HOME": str(blocked), "XDG_CACHE_HOME": str(blocked), "TMPDIR": str(tmp_path)}
    assert [compiled(start(**env)) for _ in range(2)] == [1, 0]
    (folder,) = tmp_path.glob("partwhole-kernels-*")
    folder.chmod(0o777)
    assert compiled(start(**env)) == 1


@pytest.mark.parametrize("order", [(False, REORDER), (REORDER, False)])
def test_a_helpers_arithmetic_is_its_callers_whichever_is_compiled_first(order):
    @helper
    def absorbed(small, large):
        return small + large - large

    for fastmath in order:
        found = njit(fastmath=fastmath)(lambda small, large: absorbed(small, large))(1.0, 1e30)
        assert found == (1 if fastmath else 0)
