from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared_data():
    """Real corpora and Moses's outputs, which are kept beside the checkout, not in it."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the corpora in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def oracle(shared_data):
    return shared_data / "moses-oracle"
