import openai
import pytest

from nosce.serve import Server


@pytest.fixture
def server(mind):
    with Server(mind) as server:
        yield server


@pytest.fixture
def client(server):
    with openai.OpenAI(base_url=server.url, api_key=server.key, max_retries=0) as client:
        yield client


@pytest.fixture
def chat(client):
    def chat(*messages, **options):
        turns = [{"role": "user", "content": m} if isinstance(m, str) else m for m in messages]
        return client.chat.completions.create(messages=turns, **{"model": "any"} | options)

    return chat
