"""The tables and the figure of swap_softmax.py."""

import io
from functools import partial
from importlib.util import find_spec

from taylorcert.errors import InputError, missing_extra
from taylorcert.files import check_writable, replace_file


def print_table(title, header, rows):
    print(f"\n{title}\n")
    for row in [header, ["---"] * len(header), *rows]:
        print("|", " | ".join(row), "|")


def report(trial, users):
    def by_order(title, forms, value, spec):
        rows = [[form, *(format(value((form, n)), spec) for n in trial.orders)] for form in forms]
        print_table(title, ["order", *map(str, trial.orders)], rows)

    print_table("Logits:", ["where", "least", "greatest", "widest row"], trial.ranges.rows())
    by_order(
        f"Perplexity ({trial.perplexity('exp'):,.2f} with exp):",
        trial.forms,
        trial.perplexity,
        ",.2f",
    )
    by_order("KL divergence, in nats a token:", trial.forms, trial.divergence, ".1e")
    by_order(
        f"Taylor loss of the unchanged model ({trial.mean('loss', 'exp'):.3f} with exp):",
        trial.losses,
        partial(trial.mean, "taylor loss"),
        ".3f",
    )
    if users:
        rows = [[x, f"{trial.perplexity(x):,.2f}", f"{trial.divergence(x):.1e}"] for x in users]
        print_table("Your routines:", ["routine", "perplexity", "KL divergence"], rows)


def draw(trial, users, title, path):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 3.8), layout="constrained")
    left, right = figure.subplots(1, 2)
    for axes, value, name in (
        (left, trial.perplexity, "perplexity"),
        (right, trial.divergence, "KL divergence (nats a token)"),
    ):
        for form, marker in zip(trial.forms, "s^vo", strict=True):
            values = [float(value((form, order))) for order in trial.orders]
            axes.plot(trial.orders, values, marker=marker, label=form)
        for index, label in enumerate(users, len(trial.forms)):
            axes.axhline(float(value(label)), color=f"C{index}", linestyle=":", label=label)
        axes.set(xlabel="order", ylabel=name, yscale="log", xticks=trial.orders)
        axes.grid(alpha=0.3)
    left.axhline(float(trial.perplexity("exp")), color="black", linewidth=0.8, label="exp")
    figure.legend(*left.get_legend_handles_labels(), loc="outside lower center", ncols=5)
    figure.suptitle(f"{title}: every attention softmax swapped, no training")
    image = io.BytesIO()
    figure.savefig(image, format=path.suffix[1:].lower(), dpi=110)
    replace_file(path, image.getvalue())


def check_figure(path):
    if find_spec("matplotlib") is None:
        raise InputError(missing_extra("--figure", "matplotlib", "plot"))
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError("--figure must end in .png, .svg or .pdf")
    check_writable(path)
