"""Tables of audits."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from belief.io.tables.cells import Cell, LabelCell, Phrase, Table
from belief.io.tables.comparisons import compare, insist_on
from belief.io.tables.subjects import Request, describe
from predictive.audit.sampling import Audit


def _columns(audit: Audit, request: Request) -> dict[str, Cell]:
    return {
        "quantity": audit.quantity,
        "n": audit.n,
        "θ": Phrase("(", request.listed(audit.theta.values(), len(audit.theta)), ")"),
        "value": audit.value,
        "standard error": None if audit.exact else audit.standard_error,
        "method": audit.method,
    }


def _table(rows: list[dict[str, Cell]], request: Request) -> Table:
    request.view("audits")
    header = [name for name in rows[0] if any(row[name] is not None for row in rows)]
    return request.table("Audit", header, ([row[n] for n in header] for row in rows), len(rows))


@describe.register
def _audit(audit: Audit, request: Request) -> Table:
    return _table([_columns(audit, request)], request)


@compare.register
def _audits(first: Audit, named: Mapping[Any, Audit], request: Request) -> Table:
    insist_on(Audit, named)
    if all(name == audit.n for name, audit in named.items()):  # as `convergence` returns them
        return _table([{"n": None, **_columns(a, request)} for a in named.values()], request)
    return _table([{"name": LabelCell(n), **_columns(named[n], request)} for n in named], request)
