import pytest

from gistmill_shared.network import chat_server
from tests.chat_servers import Scripted
from tests.reading import Keeping


@pytest.fixture
def server(web, monkeypatch):
    monkeypatch.setattr(chat_server, "PAUSES", (0, 0, 0))
    return Scripted(web)


@pytest.fixture
def using(context):
    return lambda **settings: Keeping(context, threads=1, **settings)


@pytest.fixture
def served(using, server):
    return using(llm_url=server.url)
