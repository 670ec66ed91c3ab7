"""Running a predictor on samples, here or on an executor, and adding up the scores exactly."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, TypeAlias

import numpy as np
from flint import fmpz

from belief.arithmetic.scaled import ScaledArray
from belief.budget import LIMITS, limits
from belief.errors import InputError, InputTypeError, brief
from belief.frame import Frame
from belief.model import Model
from belief.progress import progress
from predictive.audit.scores import Score
from predictive.prediction import Prediction

Predictor: TypeAlias = Callable[[Any], Model]
Sample: TypeAlias = tuple[tuple[int, ...], Mapping[int, int] | None]
"""Counts, with how often they were drawn under each θ; or None, to weigh them by their chance."""
BATCHES = 100
LARGEST_BATCH = 500


class PredictorError(InputError):
    """The predictor under audit failed on the sample `counts`."""

    def __init__(self, message: str, counts: Any = None) -> None:
        super().__init__(message)
        self.counts = counts


def _changed_limits() -> dict[str, float]:
    return {name: limit.value for name, limit in LIMITS.items() if limit.value != limit.default}


@dataclass(frozen=True)
class Job:
    """All that a worker needs. Called on samples, it gives the weighted sums of their scores."""

    predictor: Predictor
    score: Score
    frame: Frame
    labelled: bool
    """Whether the predictor gets a dict of counts, not a list."""
    thetas: ScaledArray
    changed_limits: dict[str, float] = field(default_factory=_changed_limits)

    def __call__(self, samples: Sequence[Sample]) -> ScaledArray:
        """Two rows, with a column for each θ: the scores and, if simulated, their squares."""
        import_module("predictive.public")  # a fresh process has yet to declare the limits
        sums = ScaledArray(np.zeros((2, len(self.thetas)), dtype=np.int64))
        with limits(**{name: v for name, v in self.changed_limits.items() if name in LIMITS}):
            for counts, drawn in samples:
                weights = self._chances(counts) if drawn is None else self._tally(drawn)
                scores = self._scores(counts)
                sums += weights * scores * _ROWS[0]
                if drawn is not None:
                    sums += weights * scores * scores * _ROWS[1]
        return sums

    def _chances(self, counts: tuple[int, ...]) -> ScaledArray:
        seen = np.flatnonzero(counts)
        powers, orders, total = [counts[place] for place in seen], fmpz(1), 0
        for count in powers:
            total += count
            orders *= fmpz.bin_uiui(total, count)
        rows = self.thetas.numerators[:, seen].tolist()
        tops = [int(math.prod(map(pow, map(fmpz, row), powers), start=orders)) for row in rows]
        return ScaledArray.over(tops, int(fmpz(self.thetas.denominator) ** total))

    def _tally(self, drawn: Mapping[int, int]) -> ScaledArray:
        times = np.zeros(len(self.thetas), dtype=np.int64)
        times[list(drawn)] = list(drawn.values())
        return ScaledArray(times)

    def _scores(self, counts: tuple[int, ...]) -> ScaledArray:
        try:
            prediction = self._checked(self.predictor(self._argument(counts)))
            thetas = self.thetas
            if prediction.frame != self.frame and set(prediction.frame) == set(self.frame):
                thetas = thetas.take(np.s_[:, [*map(self.frame.index, prediction.frame)]])
            return self.score(prediction, thetas)
        except Exception as error:
            given = self._argument(counts)
            raise PredictorError(
                f"The audit failed on the counts {brief(given)} with "
                f"{type(error).__name__}: {error}",
                given,
            ) from error

    def _argument(self, counts: tuple[int, ...]) -> Any:
        return dict(zip(self.frame, counts, strict=True)) if self.labelled else list(counts)

    def _checked(self, model: object) -> Prediction:
        if not isinstance(model, Model):
            raise InputTypeError(
                f"A predictor must return a prediction or another model, not {brief(model)}."
            )
        if len(model.frame) != len(self.frame) or (
            self.labelled and set(model.frame) != set(self.frame)
        ):
            raise InputError(f"The prediction is on {model.frame}, but θ is on {self.frame}.")
        if model.parameters:
            raise InputError(f"The prediction holds {brief(set(model.parameters))}; give numbers.")
        return model if isinstance(model, Prediction) else Prediction(model, "", "")


_ROWS = [ScaledArray(np.array(column)) for column in ([[1], [0]], [[0], [1]])]


def run(job: Job, samples: Sequence[Sample], executor: Executor | None) -> ScaledArray:
    """`job` on all the samples. The sums are exact, so the batches cannot change them."""
    size = min(max(len(samples) // BATCHES, 1), LARGEST_BATCH)
    batches = [samples[start : start + size] for start in range(0, len(samples), size)]
    results = map(job, batches) if executor is None else _on_executor(job, batches, executor)
    return sum(progress(results, "Audit", total=len(batches)), job([]))


def _on_executor(
    job: Job, batches: list[Sequence[Sample]], executor: Executor
) -> Iterator[ScaledArray]:
    try:
        executor.submit(job, []).result()
    except Exception as error:
        raise InputError(
            f"The executor could not receive the predictor {brief(job.predictor)} "
            f"({type(error).__name__}: {error}). A process pool needs a function defined at the "
            "top of a module, or a functools.partial of one; threads and Dask take lambdas too."
        ) from error
    futures = [executor.submit(job, batch) for batch in batches]
    try:
        # In order, so that the first failing sample is the same on every executor.
        yield from (future.result() for future in futures)
    finally:
        for future in futures:
            future.cancel()
