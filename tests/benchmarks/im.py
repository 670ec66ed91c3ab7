"""The prediction IM. No other library has it, so the baseline is the obvious way to compute it."""

import numpy as np

import predictive
from predictive.methods.im.family import enclose_on_family
from tests.benchmarks.harness import Row, Side


def plain_contour(counts):
    """Sum over every vector of n + 1 counts, inside one Nelder-Mead search for each category."""
    from scipy.optimize import minimize
    from scipy.special import gammaln, log_softmax, xlogy

    draws, size = sum(counts) + 1, len(counts)
    leading = np.indices([draws + 1] * (size - 1), dtype=np.int16).reshape(size - 1, -1).T
    leading = leading[leading.sum(axis=1) <= draws]
    totals = np.column_stack([leading, draws - leading.sum(axis=1)])
    log_multinomial = gammaln(draws + 1) - gammaln(totals + 1).sum(axis=1)

    def log_g(j):
        return xlogy(j + 1, j + 1) - xlogy(j, j)

    table = log_g(np.arange(draws + 1))
    log_eta = np.empty(totals.shape)
    for category, step in enumerate(np.identity(size, dtype=int)):
        sample = np.maximum(totals - step, 0)
        log_eta[:, category] = table[sample[:, category]] - table[sample.max(axis=1)]
    exponents = totals.astype(float)

    def supremum(count):
        extreme = log_eta <= log_g(count) - log_g(max(counts)) + 1e-12
        weights = (totals * extreme).sum(axis=1) / draws

        def loss(logits):
            log_theta = log_softmax(np.append(logits, 0))
            return -np.dot(weights, np.exp(log_multinomial + exponents @ log_theta))

        smoothed = np.log(np.array(counts) + 1)
        return -minimize(loss, smoothed[:-1] - smoothed[-1], method="Nelder-Mead").fun

    return [1.0 if count == max(counts) else supremum(count) for count in counts]


def ours(counts, **options):
    def run(_):
        return list(predictive.prediction_im(counts, **options).contour().values())

    return Side(run, fresh=enclose_on_family.cache_clear)


def never_below(contour, plain):
    """A local search can stop short of the supremum, but it cannot pass it."""
    return all(
        0 <= value - found + 1e-12 < 0.1 for value, found in zip(contour, plain, strict=True)
    )


EXAMPLE = [91, 49, 37, 43]
TEN_CATEGORIES = [190, 160, 135, 115, 100, 85, 70, 60, 50, 35]

ROWS = [
    Row(
        "prediction IM, counts (91, 49, 37, 43)",
        lambda: (ours(EXAMPLE), Side(lambda _: plain_contour(EXAMPLE))),
        "a plain sum in a local search",
        100,
        never_below,
    ),
    Row("prediction IM, n = 10,000, K = 4", lambda: (ours([4100, 2300, 1700, 1900]), None)),
    Row("prediction IM, n = 1,000, K = 10", lambda: (ours(TEN_CATEGORIES), None)),
    Row(
        "prediction IM, counts (91, 49, 37, 43), certified to 1e-6",
        lambda: (ours(EXAMPLE, certify=1e-6), None),
    ),
]
