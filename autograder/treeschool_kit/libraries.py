"""Graded functions use NumPy and the standard library. This is the one place that decides so."""

import builtins
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any

import numpy as np

# These only show things, so a leftover call costs nothing.
DISPLAY_ONLY = {"matplotlib", "mpl_toolkits", "seaborn", "IPython", "ipywidgets", "google", "tqdm"}
DEBUGGERS = {"pdb", "ipdb"}


class ForbiddenLibrary(BaseException):
    """Not an Exception, so that `except Exception` does not hide it."""


class Inert:
    """Takes any use and does nothing."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return _progress_bar if name == "tqdm" else range if name == "trange" else self

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self

    __getitem__ = __enter__ = __call__

    def __exit__(self, *problem: object) -> None:
        return None

    def __iter__(self) -> Iterator[Any]:
        return iter((self, self))  # fig, ax = plt.subplots()

    def __len__(self) -> int:
        return 0


class _Forbidden:
    """May be imported and looked at, but not called."""

    def __init__(self, library: str) -> None:
        self._library = library

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        raise ForbiddenLibrary(
            f"calls {self._library}, which earns nothing here: "
            "graded functions use NumPy and the standard library"
        )


@contextmanager
def numpy_only(namespace: dict[str, Any], or_any_library: bool = False) -> Iterator[None]:
    """Keep other libraries, or only those that draw, from code whose globals are `namespace`."""
    real_import = builtins.__import__

    def guarded_import(name: str, globals: Any = None, *args: Any, **kwargs: Any) -> Any:
        if globals is namespace and sys._getframe(1).f_globals is namespace:
            name = re.sub(r"^kit_\w+(?=\.data\b)", __package__ or "", name)
            name = "numpy" if name == "pylab" else name  # Its functions are NumPy's.
            substitute = None if name.startswith(f"{__package__}.data") else _substitute(name)
            if isinstance(substitute, Inert) or (substitute is not None and not or_any_library):
                return substitute
        return real_import(name, globals, *args, **kwargs)

    originals = {}
    for name, value in list(namespace.items()):
        substitute = None if name.startswith("__") else _substitute(_origin(value))
        if substitute is not None:
            originals[name] = value
            namespace[name] = _progress_bar if name == "tqdm" and callable(value) else substitute
    builtins.__import__ = guarded_import
    try:
        yield
    finally:
        builtins.__import__ = real_import
        namespace.update(originals)


def _substitute(module: str) -> Any:
    library = module.partition(".")[0]
    if library in DISPLAY_ONLY | DEBUGGERS or library.startswith("kit_"):
        return Inert()
    if library in sys.stdlib_module_names or library in ("numpy", "__main__", "treeschool_kit"):
        return None
    return _Forbidden(library)


def _origin(value: Any) -> str:
    if isinstance(value, ModuleType):
        return value.__name__
    if isinstance(value, np.ufunc):
        # SciPy's special functions are NumPy ufuncs that name no module.
        special = sys.modules.get("scipy.special")
        return "scipy" if getattr(special, value.__name__, None) is value else "numpy"
    module = getattr(value, "__module__", None)
    return module if isinstance(module, str) else "builtins"


def _progress_bar(iterable: Any = None, *args: Any, **kwargs: Any) -> Any:
    return Inert() if iterable is None else iterable
