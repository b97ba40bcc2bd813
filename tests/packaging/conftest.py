import pytest

from tests.packaging.android import Build


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    return Build(tmp_path_factory.mktemp("build"))


@pytest.fixture(scope="session")
def app(build):
    """The folder that Buildozer hands to python-for-android."""
    return build.copy_app()
