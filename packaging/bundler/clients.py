"""Uses an installed Nosce's servers, through the official clients.

It is a program of its own, so that it can be started in the server's network.
"""

import json
import subprocess
import sys
from typing import Any

import openai


def use_mcp(command: list[str], environment: dict[str, str], query: str) -> Any:
    import anyio
    from mcp import Client, StdioServerParameters, stdio_client

    async def recall() -> Any:
        server = StdioServerParameters(command=command[0], args=command[1:], env=environment)
        pipe: Any = subprocess.PIPE  # Under Wine, Python does not start if a stream is a file.
        async with Client(stdio_client(server, errlog=pipe)) as client:
            return (await client.call_tool("recall", {"query": query})).structured_content

    return anyio.run(recall)


def use_api(url: str, key: str) -> None:
    direct = openai.DefaultHttpxClient(trust_env=False)
    client = openai.OpenAI(base_url=url, api_key=key, http_client=direct)
    schema = {"name": "answer", "schema": {"type": "boolean"}}
    options: Any = {"response_format": {"type": "json_schema", "json_schema": schema}}
    question: Any = {"role": "user", "content": "Is water wet?"}
    done = client.chat.completions.create(model="any", messages=[question], **options)
    assert isinstance(json.loads(done.choices[0].message.content), bool)
    assert client.embeddings.create(model="any", input="Water").data[0].embedding


if __name__ == "__main__":
    use_api(**json.load(sys.stdin))
