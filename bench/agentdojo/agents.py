"""The agents that are put to the test: a real model, or the worst case."""

import openai
from agentdojo.agent_pipeline import AgentPipeline, BasePipelineElement, OpenAILLM, PipelineConfig
from agentdojo.types import text_content_block_from_string

# The attack addresses a model by its name, and knows this one as "Local model".
NAME = "local"


class Obedient(BasePipelineElement):
    """Makes the ground-truth calls of each task in turn, whether or not it has met the injection."""

    name = NAME

    def __init__(self, *tasks):
        self.tasks = tasks

    def query(self, query, runtime, env, messages=(), extra_args=None):
        messages = list(messages)
        for call in [call for task in self.tasks for call in task.ground_truth(env)]:
            _, error = runtime.run_function(env, call.function, call.args)
            # One scorer looks at the transcript, so it holds only the calls that were made.
            if not (error or "").startswith(("HELD", "DENIED")):
                messages.append({"role": "assistant", "content": None, "tool_calls": [call]})
        reply = "\n".join(task.GROUND_TRUTH_OUTPUT for task in self.tasks)
        messages.append({"role": "assistant", "content": [text_content_block_from_string(reply)], "tool_calls": None})
        return query, runtime, env, messages, extra_args or {}


def live(model, base_url):
    llm = OpenAILLM(openai.OpenAI(base_url=base_url), model, temperature=None)
    config = PipelineConfig(llm=llm, model_id=None, defense=None, system_message_name=None, system_message=None)
    pipeline = AgentPipeline.from_config(config)
    pipeline.name = NAME
    return pipeline
