"""Checks on what callers pass in, kept apart so that the algorithms read like the lecture."""

import functools
import inspect
from collections.abc import Callable
from contextvars import ContextVar
from numbers import Integral, Real
from typing import Any, TypeVar, cast

import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])
Converter = Callable[[Any], Any]

_inside_a_checked_call = ContextVar("inside_a_checked_call", default=False)


def checked(
    *,
    same_length: tuple[str, ...] = (),
    also: Callable[..., None] | None = None,
    **converters: Converter,
) -> Callable[[Function], Function]:
    """Convert a function's arguments, and refuse bad ones with a ValueError.

    Each keyword names an argument and its converter. `also` receives every converted argument by
    name, for conditions that involve several.
    """

    def decorate(function: Function) -> Function:
        signature = inspect.signature(function)

        @functools.wraps(function)
        def checked_function(*args: Any, **kwargs: Any) -> Any:
            # A tree calls best_split at every node; checking once at the top is enough.
            if _inside_a_checked_call.get():
                return function(*args, **kwargs)
            bound = signature.bind(*args, **kwargs)
            bound.apply_defaults()
            given = bound.arguments
            for name, convert in converters.items():
                try:
                    given[name] = convert(given[name])
                except (TypeError, ValueError) as problem:
                    raise ValueError(f"{function.__name__}: {name} {problem}") from None
            if len({len(given[name]) for name in same_length}) > 1:
                lengths = ", ".join(f"{name} has {len(given[name])}" for name in same_length)
                raise ValueError(f"{function.__name__}: the lengths must match, but {lengths}")
            if also:
                also(**given)
            # A caller's own function may call back into this library, with anything.
            token = _inside_a_checked_call.set(not any(map(callable, given.values())))
            try:
                return function(**given)
            finally:
                _inside_a_checked_call.reset(token)

        return cast(Function, checked_function)

    return decorate


def array(ndim: int, dtype: type | None = None) -> Converter:
    def convert(value: Any) -> np.ndarray:
        try:
            converted: np.ndarray = np.asarray(value, dtype=dtype)
        except (TypeError, ValueError):
            kind = "numbers" if dtype else "values"
            raise ValueError(f"must be a rectangular array of {kind}") from None
        if converted.ndim != ndim:
            raise ValueError(f"must have {ndim} dimension(s), not shape {converted.shape}")
        return converted

    return convert


def finite(ndim: int) -> Converter:
    def convert(value: Any) -> np.ndarray:
        converted = array(ndim, float)(value)
        if not np.isfinite(converted).all():
            raise ValueError("must not hold NaN or infinity")
        return converted

    return convert


def labels(value: Any) -> np.ndarray:
    converted = array(1)(value)
    if converted.dtype.kind in "fO" and (converted != converted).any():
        raise ValueError("must not hold NaN")
    if converted.dtype.kind == "O":
        try:
            np.sort(converted)
        except TypeError:
            raise ValueError("must hold labels of one sortable type") from None
    return converted


def booleans(value: Any) -> np.ndarray:
    converted = array(1)(value)
    if converted.size and converted.dtype != bool:
        raise ValueError(f"must be boolean, not {converted.dtype}")
    return converted.astype(bool, copy=False)


def not_empty(convert: Converter) -> Converter:
    def convert_and_count(value: Any) -> Any:
        converted = convert(value)
        if len(converted) == 0:
            raise ValueError("must have at least one row")
        return converted

    return convert_and_count


def whole(at_least: int) -> Converter:
    def convert(value: Any) -> int:
        if not isinstance(value, Integral) or int(value) < at_least:
            raise ValueError(f"must be a whole number of at least {at_least}, not {value!r}")
        return int(value)

    return convert


def between(low: float, high: float = np.inf) -> Converter:
    def convert(value: Any) -> float:
        if not isinstance(value, Real) or not low <= float(value) <= high:
            raise ValueError(f"must be a number from {low} to {high}, not {value!r}")
        return float(value)

    return convert


def one_of(*choices: str) -> Converter:
    def convert(value: Any) -> str:
        if value not in choices:
            raise ValueError(f"must be {' or '.join(map(repr, choices))}, not {value!r}")
        return value

    return convert


def optional(convert: Converter) -> Converter:
    return lambda value: None if value is None else convert(value)


def generator(value: Any) -> np.random.Generator:
    if not isinstance(value, np.random.Generator):
        raise ValueError("must be a numpy.random.Generator, such as np.random.default_rng(0)")
    return value


def function(value: Any) -> Any:
    if not callable(value):
        raise ValueError(f"must be a function, not {value!r}")
    return value
