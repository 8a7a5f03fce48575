"""Changes to moto itself. No definition is ever changed to suit it."""

import copy
import functools
import re
from datetime import datetime
from types import SimpleNamespace

from moto.stepfunctions.parser import models
from moto.stepfunctions.parser.asl.component.common.retry import retrier_decl
from moto.stepfunctions.parser.asl.component.state.choice.comparison.operator.implementations import is_operator
from moto.stepfunctions.parser.asl.component.state.exec.state_task.service import state_task_service_sfn
from moto.stepfunctions.parser.asl.component.state.wait.wait_function import wait_function
from moto.stepfunctions.parser.asl.utils import json_path

RFC_3339 = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)")


def read_fractions_of_a_second():
    """AWS reads RFC 3339. moto takes no fraction or offset, and so cannot read even its own $$.State.EnteredTime."""
    is_operator.IsTimestamp.string_to_timestamp = staticmethod(
        lambda text: datetime.fromisoformat(text) if RFC_3339.fullmatch(text) else None
    )


def start_a_machine_twice():
    """moto deep-copies a machine at each start, with its past executions, whose locks cannot be copied."""
    models.copy = SimpleNamespace(deepcopy=copy.copy)


def spell_start_execution_as_the_api_does():
    """A task writes `StateMachineArn` where the API has `stateMachineArn`, and moto passes on the capital."""
    task = state_task_service_sfn.StateTaskServiceSfn
    normalise = task._normalise_parameters

    def without_capitals(self, parameters):
        normalise(self, parameters)
        for key in list(parameters):
            parameters[key[0].lower() + key[1:]] = parameters.pop(key)

    task._normalise_parameters = without_capitals


def read_a_field_of_an_item():
    """In AWS `$.a[0].b` is one value, as any reference path is. moto wraps it in a list."""
    json_path._PATTERN_SINGLETON_ARRAY_ACCESS_OUTPUT = r"\[\d+\](\.\w+)?$"


def skip_pauses():
    """Only the sleep goes. moto still works out and checks how long it would be."""
    retrier_decl.time = SimpleNamespace(sleep=lambda seconds: None)
    wait_function.WaitFunction._wait_interval = lambda self, env, wait_seconds: None


def parse_each_path_once():
    """For speed alone: moto builds a new parser each time that it reads a path."""
    json_path.parse = functools.cache(json_path.parse)


def apply():
    read_fractions_of_a_second()
    start_a_machine_twice()
    spell_start_execution_as_the_api_does()
    read_a_field_of_an_item()
    skip_pauses()
    parse_each_path_once()
