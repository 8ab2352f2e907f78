/** The TRL script. It reads `train.json`, so that no text of the user's becomes Python. */
export const TRAINING_SCRIPT = `"""Fine-tunes a model on the readings that passed their checks, then with the checks as its reward.

Written by shio train. Run it with Python, TRL and PyTorch:  python train.py [--sft-steps N] [--grpo-steps N]
"""

import argparse
import json
import subprocess
from pathlib import Path

import torch
from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer
from trl import GRPOConfig, GRPOTrainer, SFTConfig, SFTTrainer

HERE = Path(__file__).resolve().parent
SETTINGS = json.loads((HERE / "train.json").read_text(encoding="utf-8"))


def rows(name):
    with open(HERE / name, encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


class Checks:
    """One long-lived shio process, which runs the program's real checks on each completion."""

    __name__ = "checks"

    def __init__(self):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.shio = subprocess.Popen(SETTINGS["reward"], cwd=SETTINGS["folder"], encoding="utf-8", **pipes)

    def __call__(self, completions, record, read, **_):
        return [self.score(*row) for row in zip(completions, record, read)]

    def score(self, completion, record, read):
        request = {"record": record, "read": read, "completion": completion[0]["content"]}
        print(json.dumps(request), file=self.shio.stdin, flush=True)
        answer = self.shio.stdout.readline()
        if not answer:
            raise RuntimeError("the shio process that gives rewards has ended")
        return json.loads(answer)["reward"]


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--sft-steps", type=int, default=-1, help="by default one pass over the data; 0 skips it")
    parser.add_argument("--grpo-steps", type=int, default=-1, help="the same")
    parser.add_argument("--generations", type=int, default=4)
    parser.add_argument("--max-completion", type=int, default=256)
    args = parser.parse_args()

    on_gpu = torch.cuda.is_available()
    output = str(HERE / "model")
    common = {"output_dir": output, "num_train_epochs": 1, "logging_steps": 1, "report_to": "none", "save_strategy": "no"}
    common |= {"use_cpu": not on_gpu, "bf16": on_gpu and torch.cuda.is_bf16_supported()}
    model = AutoModelForCausalLM.from_pretrained(SETTINGS["model"], dtype=torch.float32)
    tokenizer = AutoTokenizer.from_pretrained(SETTINGS["model"])

    if args.sft_steps and rows("sft.jsonl"):
        config = SFTConfig(max_steps=args.sft_steps, max_length=None, per_device_train_batch_size=2, **common)
        SFTTrainer(model, args=config, train_dataset=Dataset.from_list(rows("sft.jsonl")), processing_class=tokenizer).train()

    if args.grpo_steps and rows("grpo.jsonl"):
        sizes = {"num_generations": args.generations, "per_device_train_batch_size": args.generations}
        config = GRPOConfig(max_steps=args.grpo_steps, max_completion_length=args.max_completion, **sizes, **common)
        data = Dataset.from_list(rows("grpo.jsonl"))
        GRPOTrainer(model, reward_funcs=Checks(), args=config, train_dataset=data, processing_class=tokenizer).train()

    model.save_pretrained(output)
    tokenizer.save_pretrained(output)


if __name__ == "__main__":
    main()
`;
