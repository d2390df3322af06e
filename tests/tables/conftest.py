import pytest

from tests.support.hosting import Host
from tests.support.samples import picture_folder


@pytest.fixture
def mine(dixit):
    dixit("import", picture_folder("mine", 78, (120, 180)))


@pytest.fixture
def hosting():
    """Starts phone games, on loopback only, and ends them."""
    hosts = []

    def start(*arguments, **options):
        hosts.append(Host(*arguments, **options))
        return hosts[-1]

    yield start
    for host in hosts:
        host.kill()
