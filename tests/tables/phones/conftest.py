import pytest

from tests.support.browser import Screens, chromium


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser):
    """Opens an address on a device of its own. A script error or a breach of the page's policy fails the test."""
    screens = Screens(browser)
    yield screens.open
    screens.close()
    assert not screens.faults
