"""Awkward classification inputs, each with scikit-learn's values for a few metrics picked at random."""

import random
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from cases import Case, write
from scipy.special import log_softmax, softmax
from sklearn import metrics
from sklearn.calibration import calibration_curve

CALLS_PER_CASE = 6
AVERAGES = ["micro", "macro", "weighted", None]

Call = tuple[str, Any, dict[str, Any]]
"""A metric's name, its second argument, and its keyword arguments."""


def specificity(truth: Any, predicted: Any, average: str | None, sample_weight: Any) -> Any:
    counts = metrics.multilabel_confusion_matrix(truth, predicted, sample_weight=sample_weight)
    negatives, support = counts[:, 0].sum(axis=1), counts[:, 1].sum(axis=1)
    # With weights, scikit-learn's true negatives can be rounding error where there are none.
    by_class = np.where(negatives > 1e-9 * support.sum(), counts[:, 0, 0] / negatives, 0.0)
    if average == "micro":
        return counts[:, 0, 0].sum() / negatives.sum() if negatives.sum() > 1e-9 * support.sum() else 0.0
    return np.average(by_class, weights=support if average == "weighted" else None) if average else by_class


def calibration_error(truth: Any, scores: Any, bins: int, sample_weight: Any) -> float:
    outcome, confidence = (truth, scores) if scores.ndim == 1 else (scores.argmax(1) == truth, scores.max(1))
    place = np.searchsorted(np.linspace(0, 1, bins + 1)[1:-1], confidence)
    if sample_weight is None:
        frequency, mean = calibration_curve(outcome, confidence, n_bins=bins, pos_label=1)
        return float(np.average(abs(frequency - mean), weights=np.unique(place, return_counts=True)[1]))
    gaps = np.bincount(place, weights=sample_weight * (outcome - confidence))
    return float(abs(gaps).sum() / sample_weight.sum())


def cross_entropy(truth: Any, logits: Any, sample_weight: Any) -> float:
    losses = -log_softmax(logits, axis=1)[np.arange(len(truth)), truth]
    return float(np.average(losses, weights=sample_weight))


def best_fbeta(truth: Any, scores: Any, beta: float, sample_weight: Any) -> float:
    precision, recall, _ = metrics.precision_recall_curve(truth, scores, sample_weight=sample_weight)
    return float(np.nan_to_num((1 + beta**2) * precision * recall / (beta**2 * precision + recall)).max())


OWN: dict[str, Callable[..., Any]] = {
    f.__name__: f for f in (specificity, calibration_error, cross_entropy, best_fbeta)
}


def averaged_calls(rng: random.Random, predicted: Any, averages: list[str | None]) -> Iterator[Call]:
    for average in averages:
        for name in ("precision_score", "recall_score", "f1_score", "jaccard_score"):
            yield name, predicted, {"average": average}
        yield "fbeta_score", predicted, {"average": average, "beta": rng.choice([0.0, 0.3, 2.0, 50.0])}


def label_task(rng: random.Random, rows: int) -> tuple[Case, Any, list[Call]]:
    pool = rng.choice([[0, 1], [0, 1, 2], [3], [-100, 0, 64, 4_000_000_000], list(range(0, 900, 3))])
    truth = rng.choices(pool, weights=[rng.random() ** 3 + 1e-3 for _ in pool], k=rows)
    skill = rng.choice([0, 0.6, 1])
    predicted = [label if rng.random() < skill else rng.choice(pool) for label in truth]
    calls = list(averaged_calls(rng, predicted, ["binary", *AVERAGES] if pool == [0, 1] else AVERAGES))
    calls += [("specificity", predicted, {"average": average}) for average in AVERAGES]
    calls += [(name, predicted, {}) for name in ("accuracy_score", "hamming_loss", "matthews_corrcoef")]
    calls += [("balanced_accuracy_score", predicted, {"adjusted": flag}) for flag in (False, True)]
    calls += [("cohen_kappa_score", predicted, {"weights": w}) for w in (None, "linear", "quadratic")]
    if len({*truth, *predicted}) < 8:
        calls += [("confusion_matrix", predicted, {"normalize": by}) for by in (None, "true", "pred", "all")]
    return {"truth": truth, "predicted": predicted}, truth, calls


def binary_task(rng: random.Random, rows: int) -> tuple[Case, Any, list[Call]]:
    share, digits = rng.choice([0.1, 0.5, 0.9]), rng.choice([0, 1, 2, 17])
    truth = [int(rng.random() < share) for _ in range(rows)]
    are_probabilities = rng.random() < 0.6
    scale = rng.choice([1e-300, 1.0, 1e300])
    draw = rng.random if are_probabilities else lambda: rng.gauss(0, 1)
    scores = np.array([round(draw(), digits) for _ in truth]) * (1 if are_probabilities else scale)
    calls: list[Call] = [(name, scores, {}) for name in ("roc_auc_score", "average_precision_score")]
    calls.append(("best_fbeta", scores, {"beta": rng.choice([0.5, 1.0, 2.0])}))
    calls += [
        (name, scores, {"drop_intermediate": False}) for name in ("roc_curve", "precision_recall_curve")
    ]
    if are_probabilities:
        calls += [(name, scores, {"labels": [0, 1]}) for name in ("log_loss", "brier_score_loss")]
        calls.append(("calibration_error", scores, {"bins": rng.choice([1, 10, 15, 49])}))
    return {"truth": truth, "scores": scores.tolist(), "columns": 1}, np.array(truth), calls


def multiclass_task(rng: random.Random, rows: int) -> tuple[Case, Any, list[Call]]:
    classes = rng.choice([3, 3, 4, 9] if rows < 30 else [3, 5, 64, 70])
    truth = [rng.randrange(classes) for _ in range(rows)]
    labels = {"labels": list(range(classes))}
    case: Case = {"truth": truth, "columns": classes}
    calls: list[Call] = []
    if rng.random() < 0.3:
        spread = rng.choice([0.1, 3, 200])
        logits = np.array([[round(rng.gauss(0, spread), 3) for _ in range(classes)] for _ in truth])
        case |= {"scores": logits.ravel().tolist(), "logits": True}
        scores, ranked = softmax(logits, axis=1), logits
        calls.append(("cross_entropy", logits, {}))
    else:
        # Sixteenths are exact, so ties and zeros are the same for every tool.
        scores = ranked = np.array(
            [np.bincount(rng.choices(range(classes), k=16), minlength=classes) / 16 for _ in truth]
        )
        case["scores"] = scores.ravel().tolist()
        calls.append(("log_loss", scores, labels))
        calls.append(("calibration_error", scores, {"bins": rng.choice([4, 10, 15])}))
        if len(set(truth)) == classes:
            calls += [("roc_auc_score", scores, {"multi_class": "ovr", "average": a}) for a in AVERAGES]
            calls += [("average_precision_score", scores, {"average": a}) for a in AVERAGES]
        if 1 < len(set(truth)) < 10:
            calls += [
                ("roc_auc_score", scores, {"multi_class": "ovo", "average": a} | labels)
                for a in AVERAGES[1:3]
            ]
    calls.append(("brier_score_loss", scores, labels))
    calls.append(("top_k_accuracy_score", ranked, {"k": rng.randint(1, classes + 1)} | labels))
    return case, np.array(truth), calls


def multilabel_task(rng: random.Random, rows: int) -> tuple[Case, Any, list[Call]]:
    labels, share = rng.choice([2, 3, 9] if rows < 30 else [3, 17, 70]), rng.choice([0.2, 0.5])
    truth, predicted = (
        np.array([[int(rng.random() < share) for _ in range(labels)] for _ in range(rows)]) for _ in "tp"
    )
    scores = np.array([[round(rng.gauss(cell, 1), 1) for cell in row] for row in truth])
    calls = list(averaged_calls(rng, predicted, [*AVERAGES, "samples"]))
    calls += [(name, predicted, {}) for name in ("accuracy_score", "hamming_loss")]
    calls += [
        (name, scores, {"average": a})
        for name in ("roc_auc_score", "average_precision_score")
        for a in AVERAGES
    ]
    flat = {"truth": truth, "predicted": predicted, "scores": scores}
    return (
        {key: part.ravel().tolist() for key, part in flat.items()} | {"columns": labels, "multilabel": True},
        truth,
        calls,
    )


def reference(call: Call, truth: Any, weights: Any) -> dict[str, Any] | None:
    """The expected values, or None where we depart from scikit-learn on purpose or it has no answer."""
    name, argument, params = call
    kept = np.ones(len(truth), dtype=bool) if weights is None else weights > 0
    if params.get("multi_class") == "ovo" and weights is not None:
        return None
    if np.ndim(argument) == 2 and name in ("roc_auc_score", "average_precision_score"):
        # Our averages cover only the classes that have an AUC; scikit-learn's are then NaN.
        is_class = truth if np.ndim(truth) == 2 else truth[:, None] == np.unique(truth)
        counts = is_class[kept].sum(axis=0)
        if (name == "roc_auc_score" or np.ndim(truth) == 1) and not all((counts > 0) & (counts < kept.sum())):
            return None
        if np.ndim(truth) == 2 and params["average"] == "macro" and counts.any():
            # scikit-learn counts the average precision of a label that the truth lacks as 0.
            truth, argument = truth[:, counts > 0], argument[:, counts > 0]
    elif np.ndim(truth) == 2 and params.get("average") == "macro":
        # A label seen on neither side is no part of our averages.
        params = params | {"labels": np.flatnonzero((truth | argument)[kept].any(axis=0))}
        if len(params["labels"]) == 0:
            return None
    if name == "matthews_corrcoef" and min(len(set(np.array(side)[kept])) for side in (truth, argument)) == 1:
        # With weights, scikit-learn's 0/0 can come out as rounding error over rounding error.
        return {"score": None}
    result = (OWN.get(name) or getattr(metrics, name))(truth, argument, sample_weight=weights, **params)
    keys = {"roc_curve": "fpr tpr thresholds", "precision_recall_curve": "precision recall thresholds"}
    parts = zip(keys[name].split(), result, strict=True) if name in keys else [("score", result)]
    return {key: np.where(np.isfinite(part), part, np.array(None)).tolist() for key, part in parts}


def cases(rng: random.Random, count: int) -> Iterator[Case]:
    tasks = [label_task, label_task, binary_task, multiclass_task, multilabel_task]
    sizes = [1, 2, 3, 7, 12] if count < 1000 else [1, 2, 3, 7, 12, 12, 25, 70, 300]
    for number in range(count):
        rows = rng.choice(sizes)
        case, truth, calls = tasks[number % len(tasks)](rng, rows)
        weights = None
        if rng.random() < 0.5:
            weights = np.array([rng.choice([0, 0.1, 1, 2.5, 40]) for _ in range(rows - 1)] + [0.7])
            case["weights"] = weights.tolist()
        case["calls"] = []
        for call in rng.sample(calls, min(len(calls), CALLS_PER_CASE)):
            if (expected := reference(call, truth, weights)) is not None:
                params = {key: value for key, value in call[2].items() if key != "labels"}
                case["calls"].append([call[0], params, expected])
        yield case


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    write({"classification": cases}, fixture_cases=140)
