"""What a machine's tasks call. Every request ends here, so none is sent."""

import io
import json
import re

from botocore.validate import validate_parameters
from moto.stepfunctions.exceptions import ExecutionAlreadyExists

# moto's interpreter takes any name, and botocore knows only its least length.
EXECUTION_NAME = re.compile(r"[\w-]{1,80}", re.ASCII)


class Services:
    """Answers from a script, which lists each operation's replies in order. The last is repeated."""

    def __init__(self, backend, script):
        self.backend = backend
        self.script = script
        self.calls = {}

    def answer(self, client, operation, request):
        validate_parameters(request, client.meta.service_model.operation_model(operation).input_shape)
        if operation == "Invoke":
            request = json.loads(request["Payload"])
        calls = self.calls.setdefault(operation, [])
        calls.append(request)
        replies = self.script.get(operation, [{}])
        reply = replies[min(len(calls), len(replies)) - 1]

        if "hang" in reply:
            # What moto raises when a task outlasts its TimeoutSeconds.
            raise TimeoutError
        if "refuse" in reply:
            raise refusal(client, operation, reply["refuse"], reply["message"])
        if operation == "Invoke":
            return invocation(request, reply)
        if operation == "StartExecution":
            return self.start(client, request)
        return dict(reply)

    def start(self, client, request):
        if not EXECUTION_NAME.fullmatch(request["name"]):
            raise refusal(client, "StartExecution", "InvalidName", request["name"])
        try:
            execution = self.backend.start_execution(request["stateMachineArn"], request["name"], request["input"])
        except ExecutionAlreadyExists as error:
            raise refusal(client, "StartExecution", "ExecutionAlreadyExists", error.message) from error
        return {"ExecutionArn": execution.exec_arn}


def invocation(request, reply):
    """A function either throws, or answers with its state and the reply's fields in place of the old ones."""
    if "throw" in reply:
        payload, failure = {"errorType": reply["throw"], "errorMessage": "scripted"}, {"FunctionError": "Unhandled"}
    else:
        payload, failure = request["state"] | reply, {}
    return {"StatusCode": 200, "Payload": io.BytesIO(json.dumps(payload).encode()), **failure}


def refusal(client, operation, code, message):
    metadata = {"HTTPStatusCode": 400, "RequestId": "scripted"}
    response = {"Error": {"Code": code, "Message": message}, "ResponseMetadata": metadata}
    return client.exceptions.from_code(code)(response, operation)
