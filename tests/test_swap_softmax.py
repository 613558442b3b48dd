"""scripts/swap_softmax.py, on a tiny model in a folder."""

import runpy
from pathlib import Path

import pytest
import torch
import transformers as hf
from click.testing import CliRunner
from tokenizers import Tokenizer, models, pre_tokenizers

SCRIPTS = Path(__file__).parents[1] / "scripts"
WORDS = list("abcdefgh")
TOKENS = torch.tensor([[k * k % 7 for k in range(12)]])
ROUTINES = """
import numpy as np
def exp(x): return np.exp(x.numpy())
def exp2(x): return 2.0**x
def uniform(scores, where): return where / where.sum(-1, keepdim=True)
def broken(x): return x.nothing
"""


@pytest.fixture
def model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    torch.manual_seed(0)
    config = hf.GPT2Config(
        vocab_size=8, n_positions=16, n_embd=8, n_layer=2, n_head=2, initializer_range=0.5
    )
    model = hf.GPT2LMHeadModel(config).eval()
    model.save_pretrained("tiny")
    tokenizer = Tokenizer(models.BPE({word: k for k, word in enumerate(WORDS)}, []))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    hf.PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained("tiny")
    Path("text.txt").write_text(" ".join(WORDS[k] for k in TOKENS[0]), "utf-8-sig")
    Path("routines.py").write_text(ROUTINES)
    return model


@pytest.fixture
def swap(model, monkeypatch):
    monkeypatch.syspath_prepend(SCRIPTS)
    main = runpy.run_path(str(SCRIPTS / "swap_softmax.py"))["main"]
    return lambda line: CliRunner().invoke(main, f"./tiny --orders 4 {line}")


def rows(output, label):
    lines = [line.strip("| ").split(" | ") for line in output.splitlines()]
    return [[float(cell) for cell in cells[1:]] for cells in lines if cells[0] == label]


def test_the_figures_are_the_models(model, swap):
    done = swap(
        "--text text.txt --tokens 6 --windows 5 --figure out.png --exp routines.py:exp "
        "--exp2 routines.py:exp2 --softmax routines.py:uniform"
    )
    assert done.exit_code == 0, done.output
    batch = TOKENS.view(2, 6)
    with torch.no_grad():
        usual = model(batch, labels=batch)
        for block in model.transformer.h:  # With no queries, attention is uniform.
            block.attn.c_attn.weight[:, :8] = 0
        uniform = model(batch, labels=batch)
    logits = usual.logits[:, :-1]
    p, q = logits.softmax(-1), uniform.logits[:, :-1].softmax(-1)
    divergence = (p * (p / q).log()).sum(-1).mean().item()

    assert "on 2 × 6 tokens" in done.stdout and f"({usual.loss.exp():.2f} with exp)" in done.stdout
    assert rows(done.stdout, "output")[0][:2] == pytest.approx(
        [logits.min().item(), logits.max().item()], abs=0.06
    )
    assert rows(done.stdout, "--softmax routines.py:uniform") == [
        [pytest.approx(uniform.loss.exp().item(), abs=0.006), pytest.approx(divergence, rel=0.05)]
    ]
    for name in ("exp", "exp2"):
        assert 0 <= rows(done.stdout, f"--{name} routines.py:{name}")[0][1] < 1e-10
    assert rows(done.stdout, "anchored")[1] < rows(done.stdout, "plain")[1]
    assert Path("out.png").read_bytes().startswith(b"\x89PNG")


def test_a_fitted_routine_is_measured(cli, swap):
    line = "--on 0 1 --degree 3 --approximates exp2 --dtype float32 --reduced -o cubic.py"
    assert cli("fit", *line.split()).status == 0
    done = swap("--text text.txt --exp2 cubic.py:taylorcert_exp")
    assert 1e-12 < rows(done.stdout, "--exp2 cubic.py:taylorcert_exp")[0][1] < 1e-6


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--orders 3", "even orders"),
        ("--text absent.txt", "cannot read absent.txt"),
        ("--exp routines.py:absent", "has no function"),
        ("--exp routines.py:broken", "fails on a torch tensor"),
        ("--exp routines.py:exp2", "pass it with --exp2"),
        ("--exp2 routines.py:exp", "wrong base for --exp2"),
        ("--figure out.txt", "must end in"),
        ("--tokens 17", "at most 16 tokens"),
    ],
)
def test_bad_input_is_refused(swap, line, cause):
    done = swap(line)
    assert done.exit_code == 2 and cause in done.stderr
