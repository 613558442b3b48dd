"""Measure a causal language model with other softmaxes in its attention.

    python scripts/swap_softmax.py distilbert/distilgpt2

It prints the ranges of the model's logits, then its perplexity and its KL divergence from the
unchanged model, by order and form, and then what the Taylor losses make of its output logits.
Needs the extra [transformers], and for --figure the extra [plot].
"""

import math
from collections import defaultdict
from functools import partial
from pathlib import Path
from pydoc_data.topics import topics

import click
import torch
from swap_report import check_figure, draw, report
from transformers import AutoModelForCausalLM, AutoTokenizer

import taylorcert as tc
from taylorcert.audit.subjects.loading import describe, load_function
from taylorcert.errors import InputError
from taylorcert.torch import taylor_cross_entropy
from taylorcert.transformers import register

DEFAULT_TEXT = 'the chapter "Execution model" of this Python\'s language reference'
SCALES = {"--exp": 1.0, "--exp2": math.log2(math.e)}
LOSSES = {"plain": {}, "monotone": {"monotone": True}, "anchored": {"anchor": True}}


def shifted(scores, where):
    """The usual first step of softmax. Masked entries become 0."""
    top = scores.masked_fill(~where, -math.inf).amax(-1, keepdim=True)
    return torch.where(where, scores - top, 0.0)


def shifted_monotone(scores, where, order):
    return tc.taylor_softmax(shifted(scores, where), order, where=where, monotone=True)


FORMS = {
    "plain": tc.taylor_softmax,
    "maximum subtracted, monotone": shifted_monotone,
    "monotone": partial(tc.taylor_softmax, monotone=True),
    "anchored": partial(tc.taylor_softmax, anchor=True),
}


def softmax_from(exp, scale):
    """The usual softmax, with `exp(scale * x)` in the place of e^x."""

    def softmax(scores, where):
        weights = torch.where(where, torch.as_tensor(exp(shifted(scores, where) * scale)), 0.0)
        return weights / weights.sum(-1, keepdim=True)

    return softmax


def users_softmax(flag, target):
    """Load a routine and try it on one row, so that a mistake shows before the long run."""
    function = load_function(target)
    softmax = softmax_from(function, SCALES[flag]) if flag in SCALES else function
    row = torch.tensor([[[[0.0, -0.5, -1.0, -2.5]]]])
    try:
        result = softmax(row, where=torch.ones_like(row, dtype=torch.bool))
    except Exception as error:
        raise InputError(f"{target} fails on a torch tensor: {describe(error)}") from None
    if flag in SCALES:
        (other,) = SCALES.keys() - {flag}
        if torch.allclose(result.float(), tc.softmax(row * SCALES[flag] / SCALES[other]), 0.05):
            raise InputError(f"{target} has the wrong base for {flag}: pass it with {other}")
    return softmax


class Ranges:
    """The least and greatest logit, and the widest row, under each label."""

    def __init__(self):
        self.seen = defaultdict(list)

    def add(self, label, logits, keep):
        low = logits.masked_fill(~keep, math.inf).amin(-1)
        high = logits.masked_fill(~keep, -math.inf).amax(-1)
        self.seen[label].append((low.min(), high.max(), (high - low).max()))

    def rows(self):
        for label, seen in self.seen.items():
            lows, highs, widths = zip(*seen, strict=True)
            yield [label, *(f"{x:.1f}" for x in (min(lows), max(highs), max(widths)))]


class Trial:
    """Runs windows of text through one model with each softmax, and keeps the means."""

    forms, losses = FORMS, LOSSES

    def __init__(self, model, users, orders):
        self.model, self.orders = model, orders
        ours = {(form, n): partial(FORMS[form], order=n) for form in FORMS for n in orders}
        self.names = {label: register(softmax) for label, softmax in (users | ours).items()}
        self.exact = register(self.watched_softmax)
        self.ranges = Ranges()
        self.measured = defaultdict(list)

    def watched_softmax(self, scores, where):
        self.layer += 1
        self.ranges.add(f"attention {self.layer}", scores, where)
        return tc.softmax(scores, where=where)

    def logits(self, name, tokens):
        self.layer = 0
        self.model.set_attn_implementation(name)
        return self.model(tokens[None], use_cache=False).logits[0, :-1]

    @torch.no_grad()
    def run(self, tokens):
        targets = tokens[1:]
        logits = self.logits(self.exact, tokens)
        self.ranges.add("output", logits, torch.tensor(True))
        for form, options in LOSSES.items():
            for order in self.orders:
                loss = taylor_cross_entropy(logits, targets, order=order, **options)
                self.measured["taylor loss", (form, order)].append(loss)
        reference = tc.log_softmax(logits)
        probabilities = reference.exp()
        self.measured["loss", "exp"].append(torch.nn.functional.nll_loss(reference, targets))
        for label, name in self.names.items():
            swapped = tc.log_softmax(self.logits(name, tokens))
            self.measured["loss", label].append(torch.nn.functional.nll_loss(swapped, targets))
            # p·(r − 1 − log r) with r = q/p has KL's sum, and terms that do not cancel.
            log_ratio = swapped - reference
            terms = torch.where(
                log_ratio < 1,
                probabilities * (log_ratio.expm1() - log_ratio),
                swapped.exp() - probabilities * (1 + log_ratio),
            )
            self.measured["kl", label].append(terms.sum(-1).mean())

    def mean(self, measure, label):
        return torch.stack(self.measured[measure, label]).double().mean()

    def perplexity(self, label):
        return self.mean("loss", label).exp()

    def divergence(self, label):
        return self.mean("kl", label)


def read_text(path):
    try:
        return path.read_text("utf-8-sig") if path else topics["execmodel"]
    except (OSError, UnicodeError) as error:
        raise InputError(f"cannot read {path} as UTF-8 text: {describe(error)}") from None


def load(name, text, length, count):
    """The model, and up to `count` equal windows of the text's tokens."""
    try:
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        model = AutoModelForCausalLM.from_pretrained(
            name, dtype=torch.float32, trust_remote_code=False
        )
    except (OSError, ValueError) as error:
        raise InputError(f"cannot load {name} as a causal model: {describe(error)}") from None
    tokens = torch.tensor(tokenizer(text, verbose=False)["input_ids"])
    length = min(length, len(tokens))
    if length < 2:
        raise InputError("the text has fewer than 2 tokens")
    if length > (limit := getattr(model.config, "max_position_embeddings", None) or length):
        raise InputError(f"{name} takes at most {limit} tokens: lower --tokens")
    return model, tokens.unfold(0, length, length)[:count]


def read_orders(context, parameter, text):
    try:
        orders = sorted({int(word) for word in text.replace(",", " ").split()})
        for order in orders or [0]:
            tc.taylor_exp(0.0, order)
    except ValueError:
        raise click.BadParameter("give even orders from 2 to 64, as in 4,8,16") from None
    return orders


def routine(flag, meaning):
    return click.option(flag, multiple=True, metavar="FILE.py:NAME", help=f"Also try {meaning}.")


@click.command(help=__doc__, context_settings={"show_default": True})
@click.argument("name", metavar="MODEL")
@click.option("--orders", default="4,8,12,16,20", callback=read_orders, help="The orders to try.")
@click.option("--text", type=Path, help=f"A UTF-8 file. The default is {DEFAULT_TEXT}.")
@click.option("--tokens", type=click.IntRange(2), default=512, help="The length of a window.")
@click.option("--windows", type=click.IntRange(1), default=1, help="The most windows to read.")
@routine("--softmax", "your softmax(scores, where=keep)")
@routine("--exp", "the usual softmax with your e^x, which is given a tensor of x <= 0")
@routine("--exp2", "the same with your 2^x")
@click.option("--figure", type=Path, help="Draw the results in a .png, .svg or .pdf file.")
def main(name, orders, text, tokens, windows, softmax, exp, exp2, figure):
    try:
        if figure:
            check_figure(figure)
        given = {"--softmax": softmax, "--exp": exp, "--exp2": exp2}
        users = {f"{flag} {x}": users_softmax(flag, x) for flag in given for x in given[flag]}
        model, batch = load(name, read_text(text), tokens, windows)
        trial = Trial(model, users, orders)
        print(f"{name} in float32, on {len(batch)} × {batch.shape[1]} tokens", end=" ")
        print(f"of {text or DEFAULT_TEXT}.", flush=True)
        for window in batch:
            trial.run(window)
        report(trial, users)
        if figure:
            draw(trial, users, name, figure)
    except InputError as error:
        click.echo(f"error: {error}", err=True)
        raise SystemExit(2) from None


if __name__ == "__main__":
    main()
