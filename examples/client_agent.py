"""An agent on the Python client: it finds the total of an order in the shop's order history.

Set TILTYARD_URL and TILTYARD_TOKEN to use a Tiltyard that is running. Otherwise it starts one.
"""

import os
import re

import tiltyard


def solve(attempt: tiltyard.Attempt) -> tiltyard.Result:
    status = re.findall(r"marked (\w+)", attempt.intent)[0]
    link = attempt.observation.find("link", "My orders")
    page = attempt.step(f"click [{link.id}]", reasoning="The history has totals.").observation
    choice = page.find("combobox", "Status")
    attempt.step(f"select [{choice.id}] [{status}]", reasoning=f"Only {status} orders count.")
    orders = attempt.table()
    total = orders.rows[0][orders.columns.index("Total")]
    return attempt.answer(total, reasoning="The newest order comes first.", tokens=0, cost=0.0)


def main() -> None:
    running = "TILTYARD_URL" in os.environ
    with tiltyard.connect() if running else tiltyard.serve() as client:
        task = next(task for task in client.tasks() if "latest-order-total" in task.id)
        with client.attempt(task, actor="client-example", settings={"model": "none"}) as attempt:
            print(attempt.intent, solve(attempt).verdict)


if __name__ == "__main__":
    main()
