import json
import os
import stat

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from sympy import Rational

import belief
import credal
import predictive
from belief import Capacity, Frame, MassFunction, SetFunction
from belief.model import Parametric
from predictive.io.files.models import CODECS
from tests.files.specimens import ABC, MAKERS, SAMPLES, e, specimen, x


def again(model):
    return predictive.loads(predictive.dumps(model))


def assert_same(loaded, model):
    assert type(loaded) is type(model)
    assert loaded == model
    for name in ("frame", "parameters"):
        assert getattr(loaded, name, None) == getattr(model, name, None)
    assert getattr(loaded, "validity", None) == getattr(model, "validity", None)


@pytest.mark.parametrize("name", MAKERS)
def test_every_kind_comes_back(name):
    assert_same(again(specimen(name)), specimen(name))


@pytest.mark.parametrize("name", MAKERS)
def test_files_of_version_1_still_open(name):
    assert_same(predictive.load(SAMPLES / "saved" / f"{name}.json"), specimen(name))


def test_every_class_of_model_can_be_saved():
    def leaves(cls):
        return {cls}.union(*map(leaves, cls.__subclasses__()))

    ours = {c for c in leaves(Parametric) if not c.__module__.startswith("tests")}
    assert {cls for cls in ours if not cls.__abstractmethods__} <= {c.cls for c in CODECS}


def test_labels_keep_their_types():
    frame = specimen("frame")
    assert list(map(type, again(frame))) == list(map(type, frame))
    assert again(specimen("product_frame")).variables == specimen("product_frame").variables
    assert again(Frame(["\ud800", "é\n"])).labels == ("\ud800", "é\n")


@pytest.mark.parametrize(
    "make",
    [
        lambda: predictive.prediction_im([5, 4, 3, 2], exact=True),  # roots of degree 13
        lambda: predictive.prediction_im([3, 1], certify=1e-3),
        lambda: predictive.denoeux([9, 4, 3]),
        lambda: predictive.confidence_region([9, 4, 3]),
        lambda: predictive.dempster_gibbs([2, 1], chains=20, sweeps=2),
        lambda: predictive.ImpreciseDirichlet([4, 6], s=(1, 2), t=[0.5, 0.5]).predict(),
    ],
)
def test_predictions_keep_what_they_say_of_themselves(make):
    prediction = make()
    assert_same(loaded := again(prediction), prediction)
    assert loaded.contour() == prediction.contour()


def test_symbols_of_one_name_stay_apart():
    symbols = [x, sympy.Symbol("x"), sympy.Dummy("x"), sympy.Symbol("a b"), sympy.Symbol("and")]
    symbols += [sympy.Symbol("lambda", real=True, zero=False), sympy.Symbol("k", odd=True)]
    function = SetFunction.from_array(ABC, [0, *symbols], order="binary")
    assert again(function).to_array(order="binary") == [0, *symbols]


def test_conditions_given_a_null_event_are_kept():
    rules = [
        credal.probability(["a", "b"], upper=0),
        credal.probability("a", lower=0.4, given=["a", "b"]),
    ]
    loaded = again(credal.CredalSet(ABC, rules))
    assert credal.condition_natural(loaded, ["a", "b"]).lower_probability("a") == Rational(2, 5)


@pytest.mark.parametrize("size", [1, 9])
def test_integers_of_thousands_of_digits(size):
    huge = 7**6000
    function = SetFunction.from_array(
        [huge, *range(size - 1)],
        [huge + i for i in range(1 << size)],
        order="binary",
        denominator=3**9999,
    )
    assert_same(again(function), function)
    assert_same(again(SetFunction(["a"], {"a": huge * e})), SetFunction(["a"], {"a": huge * e}))


@pytest.mark.parametrize(("labels", "sets"), [(12, 1000), (53, 300), (63, 300), (200, 300)])
def test_large_mass_functions(labels, sets):
    rng = np.random.default_rng(labels)
    masks = [int.from_bytes(rng.bytes(25)) % (1 << labels) for _ in range(sets)]
    values = rng.integers(1, 2**62, sets)
    mass = MassFunction.from_masks(range(labels), masks, values, normalize=True)
    assert_same(again(mass), mass)

    def exact_everywhere(digits):
        assert abs(int(digits)) < 2**53
        return int(digits)

    json.loads(belief.dumps(mass), parse_int=exact_everywhere)


@given(st.lists(st.fractions(), min_size=4, max_size=4))
def test_any_rational_table(values):
    function = SetFunction.from_array(["a", "b"], values, order="binary")
    assert again(function).to_array(order="binary") == values


def document(**fields):
    return json.dumps({"format": "credalkit", "version": 1, "frame": ["a", "b"], **fields})


def test_a_file_may_be_written_by_hand():
    loaded = belief.loads(document(kind="mass function", sets=[[0], 3], masses=["e", "1 - e"]))
    assert loaded == MassFunction(["a", "b"], {"a": e, ("a", "b"): 1 - e})
    assert loaded.validity.as_set() == sympy.Interval(0, 1)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"masses": [0.5, 0.6]}, "total 11/10"),
        ({"masses": [2, -1]}, "negative"),
        ({"masses": ["e", "e"]}, "total 2\\*e"),
        ({"masses": [1]}, "1 values where 2"),
        ({"masses": [True, 0]}, "not a number"),
        ({"sets": [1, 1]}, "given twice"),
        ({"sets": [1, 4]}, "2 bits"),
        ({"sets": [[0], [2]]}, "position 2"),
        ({"valdity": True}, "no field 'valdity'"),
        ({"version": 2}, "Upgrade"),
        ({"kind": "prediction"}, "predictive.load"),
        ({"masses": [["__import__", "os"], 1]}, "not a function that a file may use"),
        ({"masses": [["Pow", 9, ["Pow", 9, ["Pow", 9, 9]]], 1]}, "expression_bits"),
        ({"masses": ["1e999999999", 1]}, "decimal_exponent"),
    ],
)
def test_an_edited_file_is_checked(fields, message):
    good = {"kind": "mass function", "sets": [1, 3], "masses": [0.5, 0.5]}
    with pytest.raises(belief.CredalkitError, match=message):
        belief.loads(document(**{**good, **fields}))


def test_claims_in_a_file_are_checked():
    with pytest.raises(belief.PropertyError, match="monotone") as caught:
        belief.loads(document(kind="capacity", values=[0, 2, 0, 1]))
    assert caught.value.witness is not None
    with pytest.raises(belief.PropertyError, match="two_monotone"):
        belief.loads(document(kind="capacity", values=[0, "e", "e", 1], two_monotone=True))
    with pytest.raises(belief.LimitError, match="60 labels"):
        belief.loads(document(kind="capacity", frame=list(range(60)), values=[0]))


@pytest.mark.parametrize(
    "content",
    ["[" * 99, '{"a":' * 99, '{"format": ' + "9" * 5000 + "}", '{"a": 1, "a": 2}', "[]", ""],
    ids=range(6),
)
def test_what_is_no_saved_file(content):
    with pytest.raises(belief.FileError):
        belief.loads(content)


def test_each_package_saves_its_own_and_those_below():
    assert credal.loads(belief.dumps(specimen("mass"))) == specimen("mass")
    with pytest.raises(belief.InputTypeError, match=r"credal\.save"):
        belief.dumps(specimen("intervals"))
    with pytest.raises(belief.InputTypeError, match=r"predictive\.save"):
        credal.dumps(specimen("prediction"))


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    path = tmp_path / "model.json"
    belief.save(specimen("mass"), path)
    with pytest.raises(belief.InputTypeError, match="cannot be written"):
        belief.save(Frame([object()]), path)
    with pytest.raises(belief.InputTypeError, match="may not use f"):
        belief.save(SetFunction(["a"], {"a": sympy.Function("f", positive=True)(1)}), path)

    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(belief.FileError, match="No space left"):
        belief.save(specimen("capacity"), path)
    assert list(tmp_path.iterdir()) == [path]
    assert belief.load(path) == specimen("mass")


@pytest.mark.skipif(os.name != "posix", reason="links and modes")
def test_saving_keeps_links_and_permissions(tmp_path):
    path, link = tmp_path / "model.json", tmp_path / "link.json"
    path.touch(0o600)
    link.symlink_to(path)
    belief.save(Capacity(["a"], {}), link)
    assert link.is_symlink()
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert belief.load(path) == Capacity(["a"], {})


def test_paths_that_cannot_be_used(tmp_path):
    for path in (tmp_path / "none" / "m.json", tmp_path):
        with pytest.raises(belief.FileError, match="Cannot read"):
            belief.load(path)
        with pytest.raises(belief.FileError, match="Cannot write"):
            belief.save(specimen("mass"), path)
    with pytest.raises(belief.InputTypeError, match="second"):
        belief.save(tmp_path / "m.json", specimen("mass"))
