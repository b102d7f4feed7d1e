"""Talking to Gistmill as an assistant does, with the Model Context Protocol's own client."""

import asyncio
import os
from contextlib import AsyncExitStack

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from dev.stack import GISTMILL


def talk(conversation, *, http=None, command=None, variables=None, mode="auto"):
    async def connected():
        async with AsyncExitStack() as opened:
            if command is None:
                own = httpx2.AsyncClient(headers=http.headers, trust_env=False, timeout=120)
                await opened.enter_async_context(own)
                server = streamable_http_client(str(http.base_url.join("/mcp")), http_client=own)
            else:
                environment = os.environ | (variables or {})
                server = StdioServerParameters(command=GISTMILL, args=command, env=environment)
            client = await opened.enter_async_context(Client(server, mode=mode))

            async def call(tool, fails=False, **arguments):
                result = await client.call_tool(tool, arguments)
                assert result.is_error == fails, result
                return result.content[0].text

            await conversation(
                call, {tool.name: tool for tool in (await client.list_tools()).tools}
            )

    asyncio.run(connected())
