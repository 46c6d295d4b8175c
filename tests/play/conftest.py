import pytest


@pytest.fixture(autouse=True)
def _absolute_data_folder(_own_folders, tmp_path, monkeypatch):
    """Name the folder of saves by its whole path, as a user's is named."""
    monkeypatch.setenv("GOFISH_LAB_DATA", str(tmp_path / "data"))
