"""GRPO on Deskwork's training errands, with TRL.

    pip install trl
    python examples/trl_grpo.py MODEL --steps 3

MODEL is a Hugging Face name or folder whose chat template knows tools, such as Qwen/Qwen2.5-0.5B-Instruct.
"""

import argparse
from itertools import islice

import torch
from datasets import Dataset
from transformers import AutoTokenizer
from trl import GRPOConfig, GRPOTrainer
from trl.chat_template_utils import add_response_schema, parse_response

import deskwork


def play(task, model, tokenizer, budget):
    """One rollout as one sequence of tokens. What the model sampled is never tokenised again."""
    with deskwork.Env("code", reward="unclipped", max_steps=20) as env:
        step = env.reset(task)
        text = tokenizer.apply_chat_template(
            step.messages, tools=step.tools, add_generation_prompt=True, tokenize=False
        )
        prompt = tokenizer.encode(text, add_special_tokens=False)
        completion, mask = [], []
        while True:
            seen = prompt + completion
            said = sample(model, tokenizer, seen, budget - len(completion))
            completion, mask = completion + said, mask + [1] * len(said)
            if said[-1] != tokenizer.eos_token_id:
                break
            step = env.step(parse_response(tokenizer, said, prefix=seen))
            # One sequence cannot hold a second conversation, so the rollout ends there too.
            if step.terminated or step.truncated or step.starts_afresh:
                break
            heard = continuation(tokenizer, step.messages)
            if len(completion) + len(heard) >= budget:
                break
            completion, mask = completion + heard, mask + [0] * len(heard)
        step = env.stop()
    reward = step.reward if step.valid else None
    return {"prompt_ids": prompt, "completion_ids": completion, "env_mask": mask, "earned": reward}


@torch.no_grad()
def sample(model, tokenizer, seen, room):
    """From the model's own distribution, which is what the loss assumes."""
    ids = torch.tensor([seen], device=model.device)
    plain = {"do_sample": True, "temperature": 1.0, "top_k": 0, "top_p": 1.0, "repetition_penalty": 1.0}
    ends = {"eos_token_id": tokenizer.eos_token_id, "max_new_tokens": room}
    return model.generate(ids, use_cache=True, **plain, **ends)[0, len(seen) :].tolist()


def continuation(tokenizer, messages):
    """The tokens that the template puts between the end of one reply and the start of the next."""
    mark = "THE-LAST-REPLY"
    before = [{"role": "user", "content": ""}, {"role": "assistant", "content": mark}]
    texts = [m if isinstance(m["content"], str) else m | {"content": "[A picture.]"} for m in messages]
    text = tokenizer.apply_chat_template(before + texts, add_generation_prompt=True, tokenize=False)
    return tokenizer.encode(text.partition(mark + tokenizer.eos_token)[2], add_special_tokens=False)


def roll_out(prompts, trainer):
    """The prompts are task ids, each repeated once for every member of its group."""
    model, budget = trainer.model.eval(), trainer.args.max_completion_length
    played = [play(task, model, trainer.processing_class, budget) for task in prompts]
    model.train()
    return {key: [each[key] for each in played] for key in played[0]} | {"logprobs": None}


def deskwork_reward(earned, **_):
    return earned


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("model")
    parser.add_argument("--steps", type=int, default=3)
    parser.add_argument("--group", type=int, default=4, help="rollouts of each task")
    parser.add_argument("--tokens", type=int, default=4096, help="in one rollout, after its prompt")
    arguments = parser.parse_args()

    tasks = islice(deskwork.train_tasks("errands"), arguments.steps)
    GRPOTrainer(
        model=arguments.model,
        processing_class=add_response_schema(AutoTokenizer.from_pretrained(arguments.model)),
        train_dataset=Dataset.from_dict({"prompt": [task.id for task in tasks]}),
        rollout_func=roll_out,
        reward_funcs=deskwork_reward,
        args=GRPOConfig(
            output_dir="runs/grpo",
            max_steps=arguments.steps,
            num_generations=arguments.group,
            per_device_train_batch_size=arguments.group,
            max_completion_length=arguments.tokens,
            bf16=torch.cuda.is_available(),
            logging_steps=1,
            report_to="none",
        ),
    ).train()
