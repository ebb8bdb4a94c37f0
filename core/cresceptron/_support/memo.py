"""Keeping what was worked out from an immutable value, for as long as that value lives."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Concatenate, Protocol, cast


class HasMemo(Protocol):
    @property
    def memo(self) -> dict[Hashable, object]: ...


def remembered[Owner: HasMemo, **Rest, Value](
    function: Callable[Concatenate[Owner, Rest], Value],
) -> Callable[Concatenate[Owner, Rest], Value]:
    """Cache a function in the `memo` of its first argument. The others must be positional and hashable."""

    @wraps(function)
    def cached(owner: Owner, /, *rest: Rest.args, **named: Rest.kwargs) -> Value:
        key = (cached, *rest)
        if key not in owner.memo:
            owner.memo[key] = function(owner, *rest, **named)
        return cast(Value, owner.memo[key])

    return cached
