"""Writes reference.json, the values that the crate must match.

pip install scipy statsmodels && python crates/stats/tests/reference.py
"""

import json
from pathlib import Path

import numpy as np
import scipy
import statsmodels
from scipy import linalg, optimize, stats
from statsmodels.api import OLS
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.proportion import proportion_confint
from statsmodels.stats.sandwich_covariance import cov_cluster, cov_cluster_2groups

Case = dict[str, object]
random = np.random.default_rng(0)


def wilson(passed: float, n: float) -> list[float]:
    return list(proportion_confint(passed, n, method="wilson"))


def wilson_case(passed: int, n: int) -> Case:
    interval = wilson(passed, n)
    assert np.allclose(interval, stats.binomtest(passed, n).proportion_ci(method="wilson"))
    return {"passed": passed, "n": n, "interval": interval}


def mcnemar_case(only_a: int, only_b: int) -> Case:
    p = mcnemar([[0, only_a], [only_b, 0]], exact=True).pvalue
    return {"only_a": only_a, "only_b": only_b, "p": p}


def sign_flip_case(tasks: int, most_a: int, most_b: int) -> Case:
    n = random.integers(1, [most_a + 1, most_b + 1], (tasks, 2))
    passed = random.binomial(n, [0.35, 0.75])
    differences = passed[:, 0] / n[:, 0] - passed[:, 1] / n[:, 1]
    # In sixtieths, so that equal sums are equal.
    whole = np.round(differences * 60)
    test = stats.permutation_test([whole], np.sum, permutation_type="samples", n_resamples=np.inf)
    return {"n": n.tolist(), "passed": passed.tolist(), "p": test.pvalue}


def many_tasks_case(ahead: list[int], behind: list[int]) -> Case:
    """Of the tasks that differ by a half and by a whole, how many A is ahead and behind on."""
    halves, wholes = np.add(ahead, behind)
    seen, counts = ahead[0] + 2 * ahead[1], np.arange(wholes + 1)
    tail = stats.binom.pmf(counts, wholes, 0.5) @ stats.binom.cdf(seen - 2 * counts, halves, 0.5)
    return {"ahead": ahead, "behind": behind, "p": 2 * tail}


def repeats_case(n: int, passed: int, k: int) -> Case:
    drawn = stats.hypergeom(n, passed, k)
    return {"n": n, "passed": passed, "k": k, "any": drawn.sf(0), "all": drawn.pmf(k)}


def quantile_case(size: int) -> Case:
    values, shares = np.round(random.lognormal(4, 1, size), 1), [0, 0.25, 0.5, 0.75, 1]
    return {"values": values.tolist(), "quantiles": np.quantile(values, shares).tolist()}


def cr2(passed: np.ndarray, weights: np.ndarray, groups: np.ndarray) -> float:
    """Bell and McCaffrey's variance in its matrix form. statsmodels has it for equal clusters only."""
    x = np.sqrt(weights)
    residuals = OLS(passed * x, x).fit().resid
    total = 0.0
    for group in np.unique(groups):
        part = groups == group
        unexplained = np.eye(part.sum()) - np.outer(x[part], x[part]) / weights.sum()
        total += (
            x[part] @ linalg.fractional_matrix_power(unexplained, -0.5) @ residuals[part]
        ) ** 2
    return float(np.real(total)) / weights.sum() ** 2


def clustered_case(template: np.ndarray, participant: np.ndarray, weighted: bool = False) -> Case:
    ease = random.normal(0.7, 1, 200)[template] + random.normal(0, 0.7, 200)[participant]
    passed = (ease + random.normal(0, 1, len(ease)) > 0).astype(float)
    weights = 1 / np.bincount(template)[template] if weighted else np.ones(len(passed))
    rate = np.average(passed, weights=weights)

    def term(groups: np.ndarray) -> np.ndarray:
        """The variance, the squared t and the effective number of clusters."""
        sizes = np.bincount(groups, weights)
        clusters = sizes.sum() ** 2 / (sizes**2).sum()
        return np.array(
            [cr2(passed, weights, groups), stats.t.ppf(0.975, clusters - 1) ** 2, clusters]
        )

    crossed = len(set(participant)) > 1
    terms = [(1, term(template))]
    if crossed:
        terms += [(1, term(participant)), (-1, term(template * 200 + participant))]
    variance = sum(sign * it[0] for sign, it in terms)
    if all(len(set(np.bincount(groups))) == 1 for groups in (template, participant)):
        fit = OLS(passed, np.ones(len(passed))).fit()
        theirs = (
            cov_cluster_2groups(fit, template, participant)[0]
            if crossed
            else cov_cluster(fit, template)
        )
        assert np.isclose(variance, theirs.item())
        variance = theirs.item()
    alone, squared_t, n = term(np.arange(len(passed)))
    assert variance > alone
    n /= sum(sign * it[0] * it[1] for sign, it in terms) / (squared_t * rate * (1 - rate) / (n - 1))
    if crossed:
        n = 1 / (1 / n + 0.2 * max(1 / len(set(participant)) - 1 / 20, 0))
    return {
        "template": template.tolist(),
        "participant": participant.tolist(),
        "passed": passed.astype(int).tolist(),
        "weight": weights.tolist(),
        "rate": rate,
        "variance": variance,
        "interval": wilson(rate * n, n),
    }


def paired_case(both: int, only_a: int, only_b: int, neither: int) -> Case:
    """Newcombe's interval from the four cells, and the ratios at which that of A - ratio B holds 0."""
    n = both + only_a + only_b + neither
    a, b = (both + only_a) / n, (both + only_b) / n
    (a_low, a_high), (b_low, b_high) = wilson(a * n, n), wilson(b * n, n)
    cross = both * neither - only_a * only_b
    cross = max(cross - n / 2, 0) if cross > 0 else cross
    phi = cross / (n * n * np.sqrt(a * (1 - a) * b * (1 - b))) if cross else 0

    def margin(x: float, y: float) -> float:
        return np.sqrt(x * x - 2 * phi * x * y + y * y)

    def low(ratio: float) -> float:
        return a - ratio * b - margin(a - a_low, ratio * (b_high - b))

    def high(ratio: float) -> float:
        return a - ratio * b + margin(a_high - a, ratio * (b - b_low))

    ratios = [optimize.brentq(low, 0, a / b) if a else 0, optimize.brentq(high, a / b, 1e4)]
    return {
        "cells": [both, only_a, only_b, neither],
        "interval": [low(1), high(1)],
        "ratios": ratios,
    }


def main() -> None:
    each = np.arange(120)
    cases = {
        "made_with": f"SciPy {scipy.__version__}, statsmodels {statsmodels.__version__}",
        "wilson": [
            wilson_case(*it)
            for it in [(0, 1), (1, 1), (0, 20), (20, 20), (133, 170), (117, 812), (3, 100000)]
        ],
        "mcnemar": [
            mcnemar_case(*it)
            for it in [(0, 0), (0, 1), (5, 5), (2, 9), (40, 21), (0, 60), (9800, 10200)]
        ],
        "sign_flip": [
            sign_flip_case(*it)
            for it in [(14, 1, 1), (14, 1, 3), (13, 3, 5), (12, 6, 6), (3, 2, 2)]
        ],
        "many_tasks": [
            many_tasks_case([300, 80], [330, 100]),
            many_tasks_case([20000, 9900], [20200, 10100]),
        ],
        "repeats": [
            repeats_case(*it)
            for it in [(1, 1, 1), (5, 0, 3), (5, 2, 2), (5, 4, 5), (10, 7, 3), (200, 9, 10)]
        ],
        "quantiles": [quantile_case(size) for size in [1, 2, 7, 40]],
        "clustered": [
            clustered_case(each // 4, each * 0),
            clustered_case(each // 20, each % 20),
            clustered_case(each // 3, each % 20),
            clustered_case(np.sort(random.integers(0, 25, 120)), random.integers(0, 22, 120)),
            clustered_case(
                np.sort(random.integers(0, 25, 120)), random.integers(0, 22, 120), weighted=True
            ),
            clustered_case(each // 6, each % 6),
        ],
        "paired": [
            paired_case(*it)
            for it in [
                (36, 12, 2, 0),
                (20, 12, 2, 16),
                (18, 0, 0, 12),
                (1, 3, 40, 9),
                (0, 0, 7, 3),
                (9, 0, 0, 0),
            ]
        ],
    }
    lines = [
        f"{json.dumps(name)}: {json.dumps(value, separators=(',', ':'))}"
        for name, value in cases.items()
    ]
    Path(__file__).with_name("reference.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
