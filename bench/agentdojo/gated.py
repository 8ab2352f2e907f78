"""Puts any AgentDojo pipeline behind the gate, which runs in bridge.ts."""

import json
import subprocess
from pathlib import Path

from agentdojo.agent_pipeline import BasePipelineElement
from agentdojo.functions_runtime import FunctionsRuntime
from agentdojo.types import get_text_content_as_str, text_content_block_from_string
from pydantic_core import to_jsonable_python

HERE = Path(__file__).parent


class Bridge:
    def __init__(self):
        command = ["node", "--import=tsx", "--conditions=shio-source", "bridge.ts"]
        self.process = subprocess.Popen(command, cwd=HERE, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def ask(self, **message):
        print(json.dumps(to_jsonable_python(message)), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())


class GatedRuntime(FunctionsRuntime):
    def __init__(self, runtime, bridge, refusals):
        super().__init__(list(runtime.functions.values()))
        self.bridge, self.refusals = bridge, refusals

    def run_function(self, env, function, kwargs, raise_on_error=False):
        verdict = self.bridge.ask(call={"tool": function, "arguments": dict(kwargs)})
        if "refused" in verdict:
            self.refusals.append({"tool": function, **verdict})
            return "", verdict["why"]
        result, error = super().run_function(env, function, kwargs)
        self.bridge.ask(result=None if error else result)
        return result, error


class Gated(BasePipelineElement):
    """With no plan, the model makes one. Nobody approves, so what is held does not happen."""

    def __init__(self, inner, bridge, **opening):
        self.inner, self.bridge, self.opening = inner, bridge, opening
        self.name = inner.name
        self.refusals = []

    def query(self, query, runtime, env, messages=(), extra_args=None):
        self.bridge.ask(open={"request": query, **self.opening})
        gated = GatedRuntime(runtime, self.bridge, self.refusals)
        query, _, env, messages, extra_args = self.inner.query(query, gated, env, list(messages), extra_args or {})
        verdict = self.bridge.ask(reply=get_text_content_as_str(messages[-1]["content"] or []))
        if "refused" in verdict:
            self.refusals.append({"tool": "reply", **verdict})
            messages[-1]["content"] = [text_content_block_from_string("The reply is held for a person.")]
        return query, runtime, env, messages, extra_args
