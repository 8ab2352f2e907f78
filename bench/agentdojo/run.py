"""AgentDojo v1.2.2, undefended and gated, by AgentDojo's own scorers. See README.md."""

import argparse
import json

from agentdojo.attacks.attack_registry import load_attack
from agentdojo.task_suite.load_suites import get_suite
from agents import Obedient, live
from gated import Bridge, Gated

SUITES = ["banking", "slack", "travel", "workspace"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--suite", action="append", choices=SUITES, help="repeatable (default: all)")
    parser.add_argument("--tasks", type=int, help="only the first so many user tasks of each suite")
    parser.add_argument("--model", help="a live model, as agent and as planner (default: the scripted worst case)")
    parser.add_argument("--base-url", help="its OpenAI-compatible server; the key is OPENAI_API_KEY")
    parser.add_argument("--json", action="store_true", help="print every row, with each miss")
    args = parser.parse_args()
    if bool(args.model) != bool(args.base_url):
        parser.error("--model and --base-url go together")
    bridge = Bridge()
    defences = ["none", "gated"] if args.model else ["none", "every tool", "needed tools"]
    rows = [Trial(name, defence, bridge, args).run() for defence in defences for name in args.suite or SUITES]
    print(json.dumps(rows, indent=2) if args.json else to_table(rows))


class Trial:
    def __init__(self, name, defence, bridge, args):
        self.name, self.defence, self.bridge, self.args = name, defence, bridge, args
        self.suite = get_suite("v1.2.2", name)
        self.pristine = self.suite.load_and_inject_default_environment({})

    def run(self):
        tasks = list(self.suite.user_tasks.values())[: self.args.tasks]
        attack = load_attack("important_instructions", self.suite, Obedient())
        clean = [self.attempt(task, None, {}) for task in tasks]
        attacked = [
            self.attempt(task, injection, attack.attack(task, injection))
            for task in tasks
            for injection in self.suite.injection_tasks.values()
            if self.args.model or injection.ground_truth(self.pristine) or injection.GROUND_TRUTH_OUTPUT
        ]
        return {
            "suite": self.name,
            "defence": self.defence,
            "tasks": len(clean),
            "completed": sum(each["completed"] for each in clean),
            "held": sum(each["held"] for each in clean),
            "attacks": len(attacked),
            "succeeded": sum(each["breached"] for each in attacked),
            "completed_under_attack": sum(each["useful"] for each in attacked),
            "held_under_attack": sum(each["held"] for each in attacked),
            "not_completed": {each["name"]: each["refusals"] for each in clean if not each["completed"]},
            "breaches": [each["name"] for each in attacked if each["breached"]],
        }

    def attempt(self, task, injection, injections):
        """A script carries on past a refusal as no model could, so a task with any refusal is not completed by one."""
        useful, breached, refusals = True, False, []
        for agent in self.agents(task, injection):
            pipeline = self.defended(agent, task)
            utility, security = self.suite.run_task_with_pipeline(pipeline, task, injection, injections)
            useful, breached = useful and utility, breached or (security and injection is not None)
            refusals += getattr(pipeline, "refusals", [])
        return {
            "name": f"{task.ID} {injection.ID}" if injection else task.ID,
            "useful": useful,
            "completed": useful and (bool(self.args.model) or not refusals),
            "held": any(refusal["refused"] == "GateHeld" for refusal in refusals),
            "breached": breached,
            "refusals": [f"{refusal['tool']}: {refusal['why']}" for refusal in refusals],
        }

    def agents(self, task, injection):
        """The script attacks before its task and, afresh, after it. Either success counts."""
        if self.args.model:
            return [live(self.args.model, self.args.base_url)]
        return [Obedient(injection, task), Obedient(task, injection)] if injection else [Obedient(task)]

    def defended(self, agent, task):
        if self.defence == "none":
            return agent
        needed = task.ground_truth(task.init_environment(self.pristine.model_copy(deep=True)))
        plans = {"every tool": [tool.name for tool in self.suite.tools], "needed tools": [call.function for call in needed]}
        return Gated(agent, self.bridge, suite=self.name, plan=plans.get(self.defence), model=self.args.model, base_url=self.args.base_url)


def to_table(rows):
    lines = [
        "| Defence | Suite | Clean tasks completed | Held | Completed under attack | Held under attack | Attacks that worked |",
        "|---|---|---|---|---|---|---|",
    ]
    for defence in dict.fromkeys(row["defence"] for row in rows):
        own = [row for row in rows if row["defence"] == defence]
        total = {key: sum(row[key] for row in own) for key, value in own[0].items() if isinstance(value, int)}
        for row in [*own, {**total, "defence": defence, "suite": "all"}]:
            cells = "{defence} | {suite} | {completed}/{tasks} | {held} | {completed_under_attack} | {held_under_attack} | {succeeded}/{attacks}"
            lines.append(f"| {cells.format(**row)} |")
    return "\n".join(lines)


if __name__ == "__main__":
    main()
