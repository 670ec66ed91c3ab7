"""Look for counts at which some θ beats the family: `python -m tests.predictive.im_sweep`.

The contour at a category depends only on n, K, its count and the largest count. For every such
case in `EXHAUSTIVE`, and for random ones in `SAMPLED`, this proves that the supremum over all θ
is within 1e-9 of the maximum over the family, or else prints the case. It uses subdivision,
except where `family_is_proved`.
"""

import random
import sys

from predictive.methods.im.family import enclose_on_family, family_is_proved
from predictive.methods.im.ranking import rival_caps
from predictive.methods.im.simplex import SimplexSearch

TOLERANCE = 1e-9
# The number of categories, and the largest n.
EXHAUSTIVE = {3: 60, 4: 36, 5: 22, 6: 16, 7: 12, 8: 10, 9: 8, 10: 7, 11: 6, 12: 5}
SAMPLED = {3: 600, 4: 130, 5: 55, 6: 30, 7: 20, 8: 15}
SAMPLES_EACH = 20


def all_cases(n, size):
    """Each count and larger count that can be a category's and the largest in one sample."""
    return [
        (count, largest)
        for largest in range(1, n + 1)
        for count in range(largest)
        if 0 <= n - count - largest <= (size - 2) * largest
    ]


def beaten(n, size, cases):
    """The cases for which subdivision finds a higher value than the family's."""
    search, found = SimplexSearch(n, size), []
    for count, largest in cases:
        if family_is_proved(n, size, largest):
            continue
        ((low, high),) = enclose_on_family(n, size, (count,), largest)
        lower, upper = search.enclose(rival_caps(n, [count], largest)[0], low, TOLERANCE)
        if lower > high or upper > high + TOLERANCE:
            found.append({"n": n, "K": size, "count": count, "largest": largest, "value": lower})
    return found


def jobs():
    """Each job's kind, n, K and cases. All K advance together, so a run cut short is of use."""
    rng, ranked = random.Random(0), []
    for size, most in EXHAUSTIVE.items():
        ranked += [(n / most, "all", n, size, all_cases(n, size)) for n in range(1, most + 1)]
    for size, most in SAMPLED.items():
        sizes = sorted(rng.randint(EXHAUSTIVE[size] + 1, most) for _ in range(SAMPLES_EACH))
        for place, n in enumerate(sizes):
            case = rng.choice(all_cases(n, size))
            ranked.append((place / SAMPLES_EACH, "random", n, size, [case]))
    return [job for _, *job in sorted(ranked)]


def main():
    total, failures = 0, 0
    for kind, n, size, cases in jobs():
        found = beaten(n, size, cases)
        print(f"{kind} K={size} n={n}: {len(cases)} cases, beaten in {found or 'none'}", flush=True)
        total, failures = total + len(cases), failures + len(found)
    print(f"{total:,} cases, {failures} beat the family")
    return failures > 0


if __name__ == "__main__":
    sys.exit(main())
