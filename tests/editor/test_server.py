import pytest
from starlette.responses import JSONResponse
from starlette.routing import Route

from dixit_cards.editor.server import Site
from dixit_cards.errors import DixitError
from tests.support.sites import served


def refuse(request):
    raise DixitError("that is every card.")


@pytest.fixture(scope="module")
def client():
    routes = [Route("/do", lambda request: JSONResponse({}), methods=["POST"]), Route("/refuse", refuse)]
    with served(Site("page.css", routes)) as client:
        yield client


def test_it_listens_on_loopback_and_serves_only_under_its_secret(client):
    assert client.base_url.host == "127.0.0.1"
    for path in ("", "editor/static/page.js", "web/static/shared/dom.js"):
        assert client.get(path).status_code == 200
    assert client.post(client.base_url.join("/guess/do")).status_code == 404


@pytest.mark.parametrize("headers", [{"host": "cards.example"}, {"origin": "http://cards.example"}, {"origin": "null"}])
def test_another_site_is_refused_even_with_the_secret(client, headers):
    assert client.post("do", headers={"origin": f"http://127.0.0.1:{client.base_url.port}"}).status_code == 200
    assert client.post("do", headers=headers).status_code == 403


def test_a_refusal_gives_the_commands_reason(client):
    answer = client.get("refuse")
    assert (answer.status_code, answer.json()) == (409, {"error": "that is every card."})
