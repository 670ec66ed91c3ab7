"""Random degenerate credal sets of every kind, and slow answers written from the definitions."""

import itertools
from fractions import Fraction

import belief
import credal
from credal import CredalSet, expectation
from tests.credal.polyhedra_oracles import dot, exact


def units(size):
    return [tuple(Fraction(i == j) for j in range(size)) for i in range(size)]


def subsets(items):
    items = list(items)
    return [c for count in range(len(items) + 1) for c in itertools.combinations(items, count)]


def corners(size, bets, support=None):
    """The vertices of the distributions on `support` under which no bet expects a loss."""
    rows = units(size)
    points = {rows[i] for i in (range(size) if support is None else support)}
    for bet in bets:
        rows.append(bet)
        value = {p: dot(bet, p) for p in points}
        points = {p for p in points if value[p] >= 0} | {
            tuple(
                (value[p] * y - value[q] * x) / (value[p] - value[q])
                for x, y in zip(p, q, strict=True)
            )
            for p, q in itertools.product(points, points)
            if value[p] > 0 > value[q]
        }
        tight = {p: {i for i, row in enumerate(rows) if not dot(row, p)} for p in points}
        points = {p for p in points if not any(tight[p] < other for other in tight.values())}
    return points


def bet_of(gamble, price, given):
    return tuple((value - price) * (i in given) for i, value in enumerate(gamble))


def rows_of(size, rules):
    """Rules on the labels 0, 1, … as triples of a gamble, its lower price and a condition."""
    rows = []
    for rule in rules:
        given = set(range(size) if rule.given is None else rule.given)
        gamble = exact(rule.gamble or [int(i in rule.event) for i in range(size)])
        for side, bound in (1, rule.lower), (-1, rule.upper):
            if bound is not None:
                rows.append(([side * v for v in gamble], side * exact([bound])[0], given))
    return rows


def corners_of(size, rules):
    return corners(size, [bet_of(*row) for row in rows_of(size, rules)])


def avoids_loss(size, rows):
    """By the minimax theorem: every group of bets is fair somewhere that one of them is on."""
    return all(
        corners(size, [bet_of(*row) for row in group], set().union(*(row[2] for row in group)))
        for group in subsets(rows)[1:]
    )


def extension(size, rows, gamble, given):
    """The best price that any group of bets supports, if it must win wherever anything is on."""
    prices = []
    for group in subsets(rows):
        support = set(given).union(*(row[2] for row in group))
        points = corners(size, [bet_of(*row) for row in group], support)
        if all(any(p[i] for i in given) for p in points):
            prices.append(least(bayes(points, [i in given for i in range(size)]), gamble))
    return max(prices)


def least(points, gamble):
    return min(dot(point, gamble) for point in points)


def bayes(points, likelihood):
    joints = [[p * x for p, x in zip(point, likelihood, strict=True)] for point in points]
    return {tuple(x / sum(joint) for x in joint) for joint in joints if any(joint)}


def mixed(weights, points):
    return tuple(dot(weights, column) for column in zip(*points, strict=True))


def outer(*points):
    first, *rest = points
    return tuple(x * y for x in first for y in outer(*rest)) if rest else tuple(first)


def as_points(vertices):
    return [tuple(exact(vertex)) for vertex in vertices]


def distribution(rng, size):
    weights = [rng.choice([0, 0, 1, 1, 2, 3]) for _ in range(size)]
    weights[rng.randrange(size)] += 1
    return tuple(Fraction(weight, sum(weights)) for weight in weights)


def gamble(rng, size):
    return [rng.randint(-3, 3) for _ in range(size)]


def event(rng, size):
    return set(rng.sample(range(size), rng.randint(1, size)))


def random_rules(rng, size, count, conditional=False, gaps=(0, 0, 0, Fraction(1, 4), 1)):
    """Rules around one distribution, most of them through it. A negative gap may cut it off."""
    centre, rules = distribution(rng, size), []
    for _ in range(count):
        values = gamble(rng, size) if rng.random() < 0.5 else rng.choices([0, 1], k=size)
        given = event(rng, size) if conditional and rng.random() < 0.7 else set(range(size))
        inside = [i in given for i in range(size)]
        (point,) = bayes([centre], inside) or bayes([[Fraction(1)] * size], inside)
        mean, gap = dot(point, values), rng.choice(gaps)
        bounds = {"lower": mean - gap, "upper": mean + gap}
        sides = rng.choice([["lower"], ["lower"], ["upper"], ["upper"], ["lower", "upper"]])
        rules.append(expectation(values, given=given, **{side: bounds[side] for side in sides}))
    return rules


def by_rules(rng, size):
    rules = random_rules(rng, size, rng.randint(0, 4))
    return CredalSet(range(size), rules), corners_of(size, rules)


def by_intervals(rng, size):
    centre, steps = distribution(rng, size), [0, Fraction(1, 6), Fraction(1, 3), 1]
    lower, upper = ([p + side * rng.choice(steps) for p in centre] for side in (-1, 1))
    rules = [expectation(units(size)[i], lower=lower[i], upper=upper[i]) for i in range(size)]
    return CredalSet.from_intervals(range(size), lower, upper), corners_of(size, rules)


def by_vertices(rng, size):
    points = [distribution(rng, size) for _ in range(rng.randint(1, 5))]
    return CredalSet.from_vertices(range(size), points), set(points)


def by_masses(rng, size):
    focal = list({frozenset(event(rng, size)) for _ in range(3)})
    weights = distribution(rng, len(focal))
    mass = belief.MassFunction(range(size), dict(zip(focal, weights, strict=True)))
    choices = itertools.product(*([units(size)[i] for i in labels] for labels in focal))
    return credal.core(mass), {mixed(weights, choice) for choice in choices}


def by_capacity(rng, size):
    """A convex distortion, which is 2-monotone and often not a belief function."""
    centre, load = distribution(rng, size), rng.choice([Fraction(1, 4), Fraction(1, 2)])
    values = {
        s: max((1 + load) * sum(centre[i] for i in s) - load, 0) for s in subsets(range(size))
    }
    steps = [
        {
            i: values[tuple(sorted(order[: n + 1]))] - values[tuple(sorted(order[:n]))]
            for n, i in enumerate(order)
        }
        for order in itertools.permutations(range(size))
    ]
    points = {tuple(Fraction(step[i]) for i in range(size)) for step in steps}  # Shapley's theorem
    return credal.core(belief.Capacity(range(size), values)), points


PLAIN = [by_rules, by_intervals, by_vertices, by_masses, by_capacity]


def plain(rng, size):
    return rng.choice(PLAIN)(rng, size)


def by_regular_update(rng, size, source=plain):
    prior, points = source(rng, size)
    while not bayes(points, likelihood := rng.choices([0, 1, 1, rng.randint(1, 3)], k=size)):
        pass
    return credal.update_regular(prior, likelihood), bayes(points, likelihood)


def by_natural_conditioning(rng, size):
    (prior, points), given = plain(rng, size), event(rng, size)
    inside = [i in given for i in range(size)]
    points = points if least(points, inside) else units(size)
    return credal.condition_natural(prior, given), bayes(points, inside)


def by_mixture(rng, size):
    (first, ours), (second, theirs), (weights, shares) = (plain(rng, n) for n in (size, size, 2))
    points = {mixed(w, pair) for w in shares for pair in itertools.product(ours, theirs)}
    return credal.mixture([first, second], weights), points


def by_hull(rng, size):
    (first, ours), (second, theirs) = plain(rng, size), plain(rng, size)
    return credal.convex_hull(first, second), ours | theirs


def by_intersection(rng, size):
    make = rng.choice([by_intervals, plain])
    while True:
        sets = [make(rng, size)[0] for _ in range(2)]
        if points := corners_of(size, [rule for each in sets for rule in each.facets()]):
            return credal.intersection(*sets), points


def by_image(rng, size):
    (source, points), places = plain(rng, size + 1), rng.choices(range(size), k=size + 1)
    moved = {mixed(point, [units(size)[place] for place in places]) for point in points}
    return credal.image(source, dict(enumerate(places)), range(size)), moved


def by_strong_product(rng, size):
    sets, points = zip(
        *(plain(rng, n) for n in rng.choice([(2, 2), (2, 3), (1, 2, 2)])), strict=True
    )
    return credal.strong_product(*sets), set(itertools.starmap(outer, itertools.product(*points)))


def by_marginal_extension(rng, size):
    (first, shares), *parts = (plain(rng, 2) for _ in range(3))
    points = {
        tuple(share * p for share, point in zip(w, choice, strict=True) for p in point)
        for w in shares
        for choice in itertools.product(*(points for _, points in parts))
    }
    return credal.marginal_extension(first, [part for part, _ in parts]), points


def by_two_updates(rng, size):
    source = rng.choice([by_regular_update, by_natural_conditioning, by_mixture, by_image])
    return by_regular_update(rng, size, source)


KINDS = [
    *PLAIN,
    by_regular_update,
    by_natural_conditioning,
    by_mixture,
    by_hull,
    by_intersection,
    by_image,
    by_strong_product,
    by_marginal_extension,
    by_two_updates,
]
