import os

import numpy as np
import pytest

os.environ["MPLBACKEND"] = "agg"


@pytest.fixture
def rng():
    return np.random.default_rng(2096)
