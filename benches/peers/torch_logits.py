"""Times PyTorch on one thread, on the logits that `src/logits.rs` also makes, and prints JSON."""

import json
import sys
import timeit

import torch
from torch.nn import functional


def spread(count: int, factor: int, width: float) -> torch.Tensor:
    """Numbers spread over `width` around 0, by a multiplicative hash of their index."""
    return (((torch.arange(count) * factor % 2**32).double() / 2**32 - 0.5) * width).float()


def main(task: str, rows: int, vocabulary: int) -> None:
    torch.set_num_threads(1)
    logits = spread(rows * vocabulary, 2654435761, 20).view(rows, vocabulary)
    other = logits + spread(rows * vocabulary, 2246822519, 2).view(rows, vocabulary)
    targets = torch.arange(rows) * 997 % max(vocabulary, 2)
    truth = targets.float().view(rows, 1)

    def score() -> float:
        if task == "log_loss":
            return float(functional.cross_entropy(logits, targets))
        if task == "binary_log_loss":
            return float(functional.binary_cross_entropy_with_logits(logits, truth))
        model, reference = other.log_softmax(1), logits.log_softmax(1)
        return float(functional.kl_div(model, reference, reduction="batchmean", log_target=True))

    print(json.dumps({"value": score(), "seconds": min(timeit.repeat(score, number=1, repeat=9))}))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
