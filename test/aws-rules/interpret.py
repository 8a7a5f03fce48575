"""Reads machines and routes as JSON, runs each route on moto's interpreter, and writes what happened as JSON."""

import json
import logging
import sys
import time
from unittest.mock import patch

from botocore.client import BaseClient
from moto import mock_aws
from moto.stepfunctions.parser.models import stepfunctions_parser_backends

import workarounds
from services import Services

# Only a machine that loops for ever, or an interpreter that has crashed, takes this long.
PATIENCE_SECONDS = 120


def executions_in(backend):
    executions = [execution for machine in backend.state_machines for execution in machine.executions]
    return sorted(executions, key=lambda execution: execution.start_date)


def await_endings(backend):
    deadline = time.monotonic() + PATIENCE_SECONDS
    # A second look finds an execution that was started during the first.
    while not all(all(each.stop_date for each in executions_in(backend)) for _ in range(2)):
        if time.monotonic() > deadline:
            raise TimeoutError("An execution does not end")
        time.sleep(0.02)


def describe(execution):
    history = execution.to_history_output()["events"]
    details = [value for event in history for key, value in event.items() if key.endswith("EventDetails")]
    entered = [event["stateEnteredEventDetails"] for event in history if "stateEnteredEventDetails" in event]
    return {
        "machine": execution.state_machine.name,
        "name": execution.name,
        "status": execution.status,
        "output": execution.output,
        "error": execution.error,
        "cause": execution.cause,
        "states": [each["name"] for each in entered],
        # AWS lets nothing catch these. moto lets States.ALL, so a route could end well in spite of one.
        "runtimeErrors": [each.get("cause") for each in details if each.get("error") == "States.Runtime"],
    }


def follow(backend, arns, route):
    services = Services(backend, route.get("script", {}))
    for machine in backend.state_machines:
        machine.executions.clear()
    with patch.object(BaseClient, "_make_api_call", lambda *call: services.answer(*call)):
        for delivery in range(route.get("deliveries", 1)):
            backend.start_execution(arns[route["machine"]], f"delivery-{delivery}", json.dumps(route["input"]))
            await_endings(backend)
    return {"executions": [describe(each) for each in executions_in(backend)], "calls": services.calls}


@mock_aws
def main():
    job = json.load(sys.stdin)
    workarounds.apply()
    # moto logs every Fail state and every false IsPresent. Its parser writes to standard error directly.
    logging.getLogger("moto").setLevel(logging.CRITICAL)
    backend = stepfunctions_parser_backends[job["account"]][job["region"]]
    role = f"arn:aws:iam::{job['account']}:role/machines"
    arns = {
        name: backend.create_state_machine(name, json.dumps(definition), role).arn
        for name, definition in job["machines"].items()
    }
    json.dump([follow(backend, arns, route) for route in job["routes"]], sys.stdout)


if __name__ == "__main__":
    main()
