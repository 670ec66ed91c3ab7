"""`credalkit predict`."""

from __future__ import annotations

import os
import re
from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import predictive
from belief.display import short
from belief.errors import InputError, LabelError, LimitError, brief
from belief.frame import Frame
from belief.io.files import parse_label
from belief.io.tables.cells import Cell, Phrase, Table
from belief.io.tables.models import notes_of, title_of
from belief.io.tables.subjects import Request, as_table
from predictive.counts import Counts, is_missing
from predictive.io.command import inputs
from predictive.io.command.messages import in_options
from predictive.io.command.parser import DEFAULT_METHODS, OTHER_METHODS
from predictive.io.command.running import Answer
from predictive.methods.dempster_model.gibbs import dempster_gibbs_is_slow
from predictive.methods.denoeux import denoeux_is_slow
from predictive.methods.im import prediction_im_is_slow
from predictive.prediction import Prediction

METHODS = (*DEFAULT_METHODS, *OTHER_METHODS)
_NUMERIC = re.compile(r"[-+\d.,/e\s]*\d[-+\d.,/e\s]*|[-+]?(nan|inf)", re.IGNORECASE)


def run(options: Namespace) -> Answer:
    counts = _read_counts(options)
    asked = options.method or []
    chosen = inputs.chosen(asked or DEFAULT_METHODS, METHODS, "method")
    predictors = _predictors(counts, options)
    predictions: dict[str, Prediction] = {}
    skipped: dict[str, str] = {}
    for method in chosen:
        try:
            if method not in asked and (reason := _obstacle(method, counts, options)):
                skipped[method] = reason
            else:
                predictions[method] = predictors[method](counts)
        except LimitError as error:
            if method in asked:
                raise
            skipped[method] = f"it is too large. {in_options(str(error))}"
    if options.output:
        saved = predictions[chosen[0]] if len(chosen) == len(predictions) == 1 else predictions
        inputs.write(saved, options.output, options.counts)
    named = {prediction.method: prediction for prediction in predictions.values()}
    return Answer(
        lambda: [_table(counts, named, skipped, options.format in (None, "text", "csv"))],
        lambda: {
            "categories": list(counts.frame),
            "counts": [int(count) for count in counts.values],
            "incomplete": [
                {"set": list(counts.frame.labels_of(mask)), "count": int(count)}
                for mask, count in counts.incomplete
            ],
            "n": int(counts.total),
            "methods": {method: _data(made) for method, made in predictions.items()},
            "skipped": skipped,
        },
        partial(predictive.plot_contours, named),
    )


def _predictors(counts: Counts, options: Namespace) -> dict[str, Callable[..., Prediction]]:
    level = {"alpha": options.alpha, "intervals": options.intervals}
    prior = options.prior.lower()
    if "," in prior or "=" in prior:
        prior = inputs.read_values(options.prior, counts.frame)
    predictors: dict[str, Callable[..., Prediction]] = {
        "bayes": partial(predictive.bayes, prior=prior),
        "idm": partial(predictive.idm, s=options.s),
        "vacuous-mixture": partial(predictive.vacuous_mixture, epsilon=options.epsilon),
        "denoeux": partial(predictive.denoeux, ordered=options.ordered, **level),
        "prediction-im": predictive.prediction_im,
        "confidence-region": partial(predictive.confidence_region, **level),
        "aregui-denoeux": partial(predictive.aregui_denoeux, **level),
        "conformal": predictive.conformal,
        "dempster": predictive.dempster,
        "dempster-gibbs": partial(predictive.dempster_gibbs, rng=options.seed),
        "npi": predictive.npi,
    }
    # A bad option is an error even if its method is left out, so try each on a small sample.
    for method in ("idm", "vacuous-mixture", "confidence-region", "bayes"):
        if method != "bayes" or isinstance(prior, str):
            predictors[method]([1])
    return predictors


def _obstacle(method: str, counts: Counts, options: Namespace) -> str | None:
    """Why a method that the user did not name is left out, if it is."""
    if counts.incomplete:
        return (
            None if method == "idm" else "it has no theory for missing or set-valued observations."
        )
    estimates: dict[str, Callable[[Counts], bool]] = {
        "denoeux": partial(denoeux_is_slow, ordered=options.ordered),
        "prediction-im": prediction_im_is_slow,
        "dempster-gibbs": dempster_gibbs_is_slow,
    }
    is_slow = method in estimates and estimates[method](counts)
    advice = f"it may take more than ten seconds on these counts. Use --method {method} to run it."
    return advice if is_slow else None


def _read_counts(options: Namespace) -> Counts:
    words, frame = options.counts, inputs.read_frame(options.frame)
    first = words[0]
    is_file = os.path.isfile(first) and not first.isdigit()
    if len(words) == 1 and (is_file or not ("=" in first or _NUMERIC.fullmatch(first))):
        counts = inputs.read_count_file(first, options)
    else:
        counts = _typed_counts(words, frame)
    if counts.symbols:
        raise InputError("The counts hold symbols. Give whole numbers, or use Python.")
    return counts


def _typed_counts(words: list[str], frame: Frame | None) -> Counts:
    if len(words) == 1 and words[0].count("=") != 1:
        if re.search(r"\d,0\d\d\b", words[0]):
            raise InputError(
                f"{brief(words[0])} seems to group thousands. Write 1000 for 1,000, "
                "and put spaces between the counts."
            )
        words = re.split(r"\s*,\s*" if "," in words[0] else r"\s+", words[0].strip())
    words = [word.removesuffix(",") for word in words]
    if not any("=" in word for word in words):
        labels = range(len(words)) if frame is None else frame
        values = words if frame is None else frame.in_order(words, "The list of counts")
        return Counts.from_pairs(zip(labels, values, strict=True), frame=labels)
    pairs: dict[Any, str] = {}
    for word in words:
        label, _, count = word.rpartition("=")
        if not label:
            raise InputError(
                f"{brief(word)} has no label. Label every count, as in I=4 U=6, or none."
            )
        if label in pairs:
            raise LabelError(f"The label {brief(label)} is repeated. Give each once.")
        pairs[label] = count
    return Counts.from_pairs([(_observation(x, frame), n) for x, n in pairs.items()], frame=frame)


def _observation(text: str, frame: Frame | None) -> Any:
    """A label; or, as in a file, `a|b` for one of those two and `?` for a missing one."""
    if frame is not None and text in frame:
        return text
    if "|" in text:
        return frozenset(_observation(part.strip(), frame) for part in text.split("|"))
    return text if frame is None or is_missing(text) else parse_label(text, frame)


def _table(
    counts: Counts, named: dict[str, Prediction], skipped: dict[str, str], is_long: bool
) -> Table:
    """A column pair for each method; or, to fit a terminal, a row for each."""
    omissions = [f"{method} was not run: {reason}" for method, reason in skipped.items()]
    if not named:
        return replace(as_table(counts, Request()), notes=omissions)
    title = f"Probability of the next observation (n = {short(counts.total)})"
    notes: list[Cell] = [
        Phrase(title_of(made), ": ", Phrase.join(" ", notes_of(made))) for made in named.values()
    ]
    if counts.incomplete:
        unsure = sum(count for _, count in counts.incomplete)
        notes.insert(0, Phrase("Missing or set-valued observations, included in n: ", unsure, "."))
    notes += omissions
    wide = as_table(named, Request())
    rows = [[row[0], n, *row[1:]] for row, n in zip(wide.rows, counts.values, strict=True)]
    if not is_long:
        return Table(
            title, ["category", "count", *wide.header[1:]], rows, notes, [None, *wide.groups]
        )
    rows = [
        [*row[:2], method, *row[2 * place : 2 * place + 2]]
        for row in rows
        for place, method in enumerate(named, 1)
    ]
    return Table(title, ["category", "count", "method", "lower", "upper"], rows, notes)


def _data(prediction: Prediction) -> dict[str, Any]:
    errors = prediction.standard_error
    return {
        "name": prediction.method,
        "settings": prediction.settings,
        "guarantee": prediction.guarantee,
        "approximations": prediction.approximations,
        "lower": [prediction.lower_probability([label]) for label in prediction.frame],
        "upper": list(prediction.contour().values()),
        **({} if errors is None else {"standard_error": list(errors.values())}),
    }
