import pytest

from gistmill_shared.network import chat_server
from tests.chat_servers import Scripted
from tests.reading import Watching


class Keeping(Watching):
    """Also notes what is shown, and keeps what is derived."""

    def __init__(self, context, **settings):
        super().__init__(context, threads=1, **settings)
        self.shown, self.kept = [], {}

    def show(self, sentences):
        self.shown.append(list(sentences))

    def keep_derived(self, position, name, data):
        self.kept[position, name] = data

    def derived(self, position, name):
        return self.kept.get((position, name))


@pytest.fixture
def server(web, monkeypatch):
    monkeypatch.setattr(chat_server, "PAUSES", (0, 0, 0))
    return Scripted(web)


@pytest.fixture
def using(context):
    return lambda **settings: Keeping(context, **settings)


@pytest.fixture
def served(using, server):
    return using(llm_url=server.url)
