import numpy as np
import pytest
from hypothesis import settings

from helpers import need

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(scope="session")
def o3d():
    try:
        import open3d
    except (ImportError, OSError):
        need(False, "Open3D and its system libraries: see `make setup`")
    return open3d
