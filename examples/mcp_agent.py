"""Finds the shop's phone number through `tiltyard mcp`, with the official client (`pip install mcp`).

Arguments are passed on to the server: python examples/mcp_agent.py --actor my-agent
"""

import asyncio
import os
import re
import sys

from mcp import Client, Implementation, StdioServerParameters


async def main() -> None:
    arguments = ["mcp", *sys.argv[1:]]
    server = StdioServerParameters(command="tiltyard", args=arguments, env=dict(os.environ))
    async with Client(
        server, client_info=Implementation(name="mcp-example", version="1")
    ) as client:

        async def call(tool: str, wanted: str, **arguments: str) -> str:
            result = await client.call_tool(tool, arguments)
            text = "\n".join(part.text for part in result.content if part.type == "text")
            if result.is_error or not (found := re.search(wanted, text, re.MULTILINE)):
                raise RuntimeError(f"{tool}: {text}")
            return found[1]

        task = await call("list_tasks", r"^(shop/\S+)", search="call customer service")
        print(await call("start_attempt", r"^Task: (.*)", task=task))
        link = await call("observe", r"\[(\d+)\] link", find="Contact us")
        await call("act", r"^URL: (.*)", action=f"click({link})", reasoning="It should be there.")
        phone = await call("read_text", r"(\d{3}-\d{3}-\d{4})")
        print(phone, await call("answer", r"Verdict: (\w+)", answer=phone))


asyncio.run(main())
