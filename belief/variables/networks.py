"""Local computation: marginals of many combined sources, by messages on a join tree."""

from __future__ import annotations

import itertools
import math
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from typing import Any

from belief.errors import InputError
from belief.evidence import dempster, normalize
from belief.evidence.sources import listed, listed_models
from belief.frame import Frame, Label
from belief.mass import MassFunction, as_mass
from belief.model import Model
from belief.progress import progress
from belief.variables.maps import check_same_values, domains_of, extend, marginalize, read_names

Bag = frozenset[int]
MOST_VARIABLES_FOR_FILL_IN = 1000  # that heuristic finds better trees, in quadratic time


def marginal(sources: Iterable[Model], variables: Any) -> MassFunction:
    """Combine independent sources by Dempster's rule, and keep only some variables.

    Each source is on a `Frame.product` of its own variables, and `variables` is one name or a list.
    The joint frame is never built: the cost is that of combining within the largest group of
    variables on a join tree. Symbols are accepted.

    >>> import belief
    >>> sky = belief.Frame.product({"rain": [True, False]})
    >>> street = belief.Frame.product({"rain": [True, False], "wet": [True, False]})
    >>> seen = belief.simple_support(sky, sky.where(rain=True), support=0.7)
    >>> soaks = street.where(lambda rain, wet: wet or not rain)
    >>> rule = belief.simple_support(street, soaks, support=0.9)
    >>> result = belief.marginal([seen, rule], "wet")
    >>> result.belief(result.frame.where(wet=True))
    63/100
    """
    masses, domains = _read_sources(sources)
    return _JoinTree(masses, domains, [read_names(variables, domains)]).answers()[0]


def marginals(
    sources: Iterable[Model], queries: Iterable[Any] | None = None
) -> dict[Any, MassFunction]:
    """`marginal` for each query (by default, for each variable) from one propagation.

    A query is a variable's name or a tuple of names, and is the key of its result.

    >>> import belief
    >>> street = belief.Frame.product({"rain": [True, False], "wet": [True, False]})
    >>> found = belief.marginals([belief.simple_support(street, (True, False), support=0.7)])
    >>> found["rain"].belief((True,)), found["wet"].belief((False,))
    (7/10, 7/10)
    """
    masses, domains = _read_sources(sources)
    given: Any = domains if queries is None else queries
    asked = listed(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    groups = [[query] if queries is None else read_names(query, domains) for query in asked]
    keys = [
        query if isinstance(query, Hashable) else tuple(group)
        for query, group in zip(asked, groups, strict=True)
    ]
    return (
        dict(zip(keys, _JoinTree(masses, domains, groups).answers(), strict=True)) if keys else {}
    )


class _JoinTree:
    """Shenoy and Shafer's messages, which need no division."""

    def __init__(
        self,
        masses: Sequence[MassFunction],
        domains: Mapping[Any, tuple[Label, ...]],
        queries: Sequence[Sequence[Any]],
    ) -> None:
        self.names, self.domains, self.queries = list(domains), domains, queries
        numbers = {name: number for number, name in enumerate(self.names)}
        groups = [*(domains_of(mass.frame) for mass in masses), *queries]
        scopes = [frozenset(numbers[name] for name in group) for group in groups]
        self.tree = _decomposition(scopes, [len(values) for values in domains.values()])
        homes = _homes(scopes, self.tree)
        self.asked_at = homes[len(masses) :]
        self.frames = {
            bag: Frame.product({name: domains[name] for name in self._named(bag)})
            for bag in self.tree
        }
        self.held: dict[Bag, list[MassFunction]] = defaultdict(list)
        for mass, bag in zip(masses, homes, strict=False):
            self.held[bag].append(mass)

    def answers(self) -> list[MassFunction]:
        import networkx

        root = self.asked_at[0]
        edges = list(networkx.bfs_edges(self.tree, root))
        children: dict[Bag, list[Bag]] = defaultdict(list)
        upward: dict[Bag, MassFunction] = {}
        wanted = set(self.asked_at)
        for parent, child in progress(edges[::-1], "collecting"):
            known = self.held[child] + [upward[below] for below in children[child]]
            upward[child] = self._message(child, parent, known)
            children[parent].append(child)
            if child in wanted:
                wanted.add(parent)
        downward: dict[Bag, list[MassFunction]] = {root: []}
        joint = {}
        for bag in progress([root] + [child for _, child in edges if child in wanted], "spreading"):
            onward = [child for child in children[bag] if child in wanted]
            rest = [upward[child] for child in children[bag] if child not in wanted]
            # Products before and after each child keep a bag with many children linear in cost.
            before = self._combined(bag, self.held[bag] + downward.pop(bag) + rest)
            after: list[list[MassFunction]] = [[]]
            for child in onward[:0:-1]:
                after.append([self._combined(bag, [upward[child], *after[-1]])])
            for child in onward:
                downward[child] = [self._message(bag, child, [before, *after.pop()])]
                before = self._combined(bag, [before, upward[child]])
            joint[bag] = before
        pairs = zip(self.asked_at, self.queries, strict=True)
        return [marginalize(joint[bag], list(query)) for bag, query in pairs]

    def _named(self, bag: Bag) -> list[Any]:
        return [self.names[number] for number in sorted(bag)]

    def _combined(self, bag: Bag, masses: Sequence[MassFunction]) -> MassFunction:
        frame = self.frames[bag]
        if not masses:
            return MassFunction.from_masks(frame, [frame.full], [1])
        extended = [extend(mass, frame) for mass in masses]
        return dempster(*extended) if len(extended) > 1 else normalize(extended[0])

    def _message(self, bag: Bag, to: Bag, masses: Sequence[MassFunction]) -> MassFunction:
        return marginalize(self._combined(bag, masses), self._named(bag & to))


def _read_sources(
    sources: Iterable[Model],
) -> tuple[list[MassFunction], dict[Any, tuple[Label, ...]]]:
    masses = [as_mass(source) for source in listed_models(sources)]
    if not masses:
        raise InputError("There are no sources; give at least one mass function.")
    domains: dict[Any, tuple[Label, ...]] = {}
    for mass in masses:
        for name, values in domains_of(mass.frame).items():
            check_same_values(name, domains.setdefault(name, values), values)
    return masses, domains


def _decomposition(scopes: Sequence[Bag], sizes: Sequence[int]) -> Any:
    """A tree of bags of variables in which some bag holds each scope."""
    import networkx
    from networkx.algorithms.approximation import treewidth_min_degree, treewidth_min_fill_in

    graph = networkx.empty_graph(len(sizes))
    graph.add_edges_from(pair for scope in scopes for pair in itertools.combinations(scope, 2))
    width, tree = treewidth_min_degree(graph)
    trees = [tree]
    if width > 2 and len(sizes) <= MOST_VARIABLES_FOR_FILL_IN:
        trees.append(treewidth_min_fill_in(graph)[1])
    return min(trees, key=lambda bags: sum(math.prod(sizes[v] for v in bag) for bag in bags))


def _homes(scopes: Sequence[Bag], bags: Collection[Bag]) -> list[Bag]:
    """For each scope, a bag that holds it."""
    holding: dict[int, list[Bag]] = defaultdict(list)
    for bag in bags:
        for variable in bag:
            holding[variable].append(bag)
    candidates = (min((holding[v] for v in scope), key=len, default=bags) for scope in scopes)
    return [
        next(filter(scope.issubset, some)) for scope, some in zip(scopes, candidates, strict=True)
    ]
