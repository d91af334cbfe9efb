import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def shared():
    """The folder of outside test data, which a plain clone does not have."""
    folder = os.environ.get("GRIDGRAPH_SHARED")
    if not folder or not Path(folder).is_dir():
        pytest.skip("GRIDGRAPH_SHARED does not name a folder")
    return Path(folder).resolve()
