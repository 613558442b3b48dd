"""Train a small classifier on scikit-learn's digits with ordinary and Taylor cross-entropy.

The data are the UCI "Optical Recognition of Handwritten Digits" set of E. Alpaydin and C. Kaynak.
"""

from statistics import mean, stdev

import torch
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from torch import nn

import taylorcert as tc
from taylorcert.torch import TaylorCrossEntropyLoss

LOSSES = {
    "ordinary": nn.CrossEntropyLoss(),
    "order 2": TaylorCrossEntropyLoss(order=2),
    "order 2, monotone": TaylorCrossEntropyLoss(order=2, monotone=True),
    "order 4": TaylorCrossEntropyLoss(order=4),
    "order 4, monotone": TaylorCrossEntropyLoss(order=4, monotone=True),
    "order 8, monotone": TaylorCrossEntropyLoss(order=8, monotone=True),
}


def accuracies(loss, seed, epochs=30):
    """Test accuracy in percent, choosing the most probable class and the largest logit."""
    images, labels = load_digits(return_X_y=True)
    split = train_test_split(
        images.astype("float32") / 16, labels, stratify=labels, random_state=seed
    )
    x, x_test, y, y_test = map(torch.from_numpy, split)
    torch.manual_seed(seed)
    model = nn.Sequential(nn.Linear(64, 64), nn.ReLU(), nn.Linear(64, 10))
    optimiser = torch.optim.Adam(model.parameters(), lr=0.01)
    for _ in range(epochs):
        for batch in torch.randperm(len(x)).split(64):
            optimiser.zero_grad()
            loss(model(x[batch]), y[batch]).backward()
            optimiser.step()
    logits = scores = model(x_test).detach()
    if isinstance(loss, TaylorCrossEntropyLoss):
        scores = tc.taylor_softmax(logits, loss.order, monotone=loss.monotone)
    return [100 * (each.argmax(1) == y_test).double().mean().item() for each in (scores, logits)]


if __name__ == "__main__":
    print("| loss | by largest probability | by largest logit |\n| --- | --- | --- |")
    for name, loss in LOSSES.items():
        columns = zip(*(accuracies(loss, seed) for seed in range(5)), strict=True)
        print(f"| {name} |", *(f"{mean(each):.1f} ± {stdev(each):.1f} |" for each in columns))
