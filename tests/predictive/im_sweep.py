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
EXHAUSTIVE = {3: 100, 4: 40, 5: 24, 6: 16, 7: 12, 8: 10, 9: 8, 10: 7, 11: 6, 12: 5}
SAMPLED = {3: 600, 4: 130, 5: 55, 6: 30, 7: 21, 8: 16, 9: 13, 10: 11}
SAMPLES_EACH = 25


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


def report(title, jobs):
    found = [case for job in jobs for case in beaten(*job)]
    total = sum(len(cases) for _, _, cases in jobs)
    print(f"{title}: {total:,} cases, {len(found)} beat the family", *found, sep="\n", flush=True)
    return found


def main():
    found, rng = [], random.Random(0)
    for size, most in EXHAUSTIVE.items():
        jobs = [(n, size, all_cases(n, size)) for n in range(1, most + 1)]
        found += report(f"K = {size}, all n up to {most}", jobs)
    for size, most in SAMPLED.items():
        sizes = [rng.randint(EXHAUSTIVE[size] + 1, most) for _ in range(SAMPLES_EACH)]
        jobs = [(n, size, [rng.choice(all_cases(n, size))]) for n in sizes]
        found += report(f"K = {size}, random n up to {most}", jobs)
    return bool(found)


if __name__ == "__main__":
    sys.exit(main())
