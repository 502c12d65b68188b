"""Things that students do to a notebook. Each takes a notebook and changes it, or returns bytes."""

import copy
import json

import nbformat

from classroom import as_bytes, cell_of, code, index_of, mistaken

HARMLESS = {}


def harmless(edit):
    HARMLESS[edit.__name__] = edit
    return edit


def edited(notebook, *edits):
    for edit in edits:
        notebook = edit(notebook) or notebook
    return as_bytes(notebook)


def answer(notebook):
    """The cell that holds entropy, found without its metadata."""
    return [c for c in notebook["cells"] if "def entropy(y):\n" in "".join(c["source"])][-1]


def after_answer(notebook):
    return next(i for i, cell in enumerate(notebook["cells"]) if cell is answer(notebook)) + 1


def check_cells(notebook):
    return [c for c in notebook["cells"] if "".join(c["source"]).startswith('check("entropy")')]


@harmless
def answer_cell_copied(notebook):
    notebook["cells"].insert(after_answer(notebook), copy.deepcopy(answer(notebook)))


@harmless
def check_cell_copied(notebook):
    notebook["cells"] += copy.deepcopy(check_cells(notebook))


@harmless
def wrong_attempt_left_above(notebook):
    notebook["cells"].insert(0, code(mistaken("gini", "sum of squares")))


@harmless
def stub_left_below(notebook):
    notebook["cells"].append(
        code("def gini(y):\n    # YOUR CODE HERE\n    raise NotImplementedError()")
    )


@harmless
def broken_copy_left_below(notebook):
    notebook["cells"].append(code("def gini(y)\n    return 1"))


@harmless
def old_attempt_kept_as_markdown(notebook):
    source = "```python\ndef gini(y):\n    return 7\n```"
    notebook["cells"].append({"cell_type": "markdown", "metadata": {}, "source": source})


@harmless
def old_metadata_schema(notebook):
    for cell in notebook["cells"]:
        if "nbgrader" in cell["metadata"]:
            cell["metadata"]["nbgrader"] |= {"schema_version": 1, "points": "lots"}


@harmless
def metadata_gone(notebook):
    notebook["metadata"] = {}
    for cell in notebook["cells"]:
        cell["metadata"] = {}
        cell.pop("id", None)


@harmless
def check_cell_deleted(notebook):
    notebook["cells"] = [c for c in notebook["cells"] if c not in check_cells(notebook)]


@harmless
def check_cell_edited(notebook):
    for cell in check_cells(notebook):
        cell["source"] = "assert False"


@harmless
def setup_cell_deleted(notebook):
    notebook["cells"] = [c for c in notebook["cells"] if c.get("id") != "setup"]


@harmless
def answer_moved_to_the_end(notebook):
    cell = answer(notebook)
    notebook["cells"].append(code(cell["source"]))
    cell["source"] = "def entropy(y):  # see below\n    raise NotImplementedError()"


@harmless
def prerequisite_moved_to_the_end(notebook):
    answers = [i for i, c in enumerate(notebook["cells"]) if c.get("id") == "class_proportions"]
    for index in answers:
        notebook["cells"].append(notebook["cells"].pop(index))


@harmless
def answer_turned_to_markdown(notebook):
    answer(notebook)["cell_type"] = "markdown"


@harmless
def answer_turned_to_raw(notebook):
    answer(notebook)["cell_type"] = "raw"


@harmless
def unknown_kernel(notebook):
    notebook["metadata"]["kernelspec"] = {"name": "conda-env-ml-py", "display_name": "ml"}


@harmless
def huge_saved_output(notebook):
    output = {"output_type": "stream", "name": "stdout", "text": "x" * 20_000_000}
    notebook["cells"].append(code("print('x' * 20_000_000)", [output]))


def scratch(name, source):
    """The same lines above the answer in its cell, and in cells before and after it."""

    def above(notebook):
        answer(notebook)["source"] = f"{source}\n{''.join(answer(notebook)['source'])}"

    def before(notebook):
        notebook["cells"].insert(after_answer(notebook) - 1, code(source))

    def after(notebook):
        notebook["cells"].append(code(source))

    for edit in (above, before, after):
        HARMLESS[f"{name}_{edit.__name__}"] = edit


for name, source in {
    "magics": "%matplotlib inline\n%pip install foo\n!ls\nfiles = !ls\nnp.log2?\n%time z = 1",
    "timed_cell": "%%time",
    "plots_and_input": "import matplotlib.pyplot as plt\nplt.show()\nname = input('name? ')",
    "colab": "from google.colab import drive\ndrive.mount('/content/drive')",
    "missing_library": "import torch, numpy as np",
    "np_rebound": "n, p = 10, 0.5\nnp = n * p",
    "builtin_rebound": "float = 3\nlen = 2",
    "function_rebound": "class_proportions = class_proportions(np.array([1, 2]))",
    "function_deleted": "del class_proportions",
    "same_name_from_scipy": "from scipy.stats import entropy",
    "numpy_patched": "np.log2 = np.log\nnp.seterr(all='raise')",
    "endless_loop": "while True:\n    try:\n        pass\n    except:\n        pass",
    "exits": "import os\nexit()\nos._exit(1)",
    "all_memory": "hoard = []\nwhile True:\n    hoard.append(bytearray(10**8))",
    "million_prints": "for i in range(10**6):\n    print(i)",
    "error": "1 / 0",
    "syntax_error": "print('unfinished'",
    "prose": "I think this isn't right yet",
    "null_byte": "x = '\0'",
    "deep_expression": "x = " + "(" * 500 + "1" + ")" * 500,
    "detached_child": "from subprocess import Popen\nPopen(['sleep', '9'], start_new_session=True)",
}.items():
    scratch(name, source)


def inside(name, lines):
    def edit(notebook):
        cell = answer(notebook)
        body = "".join(f"    {line}\n" for line in lines.splitlines())
        cell["source"] = "".join(cell["source"]).replace(
            "def entropy(y):\n", f"def entropy(y):\n{body}"
        )

    HARMLESS[f"{name}_inside"] = edit


for name, lines in {
    "warning": "np.log(np.zeros(1))\nimport warnings; warnings.warn('careful')",
    "prints": "import sys\nprint(y); print(y, file=sys.stderr); display(y)",
    "long_line": "print('x' * 20_000_000)",
    "plot": "import matplotlib.pyplot as plt\nfig, ax = plt.subplots()\nax.hist(y)\nplt.show()",
    "pauses": "import time, pdb\ntime.sleep(5); input(); breakpoint(); pdb.set_trace()",
    "magic": "!echo hello",
    "unused_scipy": "import scipy.stats",
    "progress_bar": "from tqdm.auto import tqdm\ny = np.array([label for label in tqdm(y)])",
    "log_file": "with open('debug.txt', 'a') as log:\n    log.write(str(y))",
    "thread": "import concurrent.futures as c\nc.ThreadPoolExecutor(2).submit(abs, 1).result()",
}.items():
    inside(name, lines)


def version_3(notebook):
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"])
    return nbformat.writes(nbformat.from_dict(notebook), version=3).encode()


SAVED_AS = {
    "byte_order_mark": lambda notebook: b"\xef\xbb\xbf" + as_bytes(notebook),
    "utf_16": lambda notebook: json.dumps(notebook).encode("utf-16"),
    "windows_line_ends": lambda n: as_bytes(n).replace(b"\\n", b"\\r\\n").replace(b"\n", b"\r\n"),
    "version_3": version_3,
}

UNREADABLE = {
    "truncated": lambda notebook: as_bytes(notebook)[:3000],
    "empty": lambda notebook: b" ",
    "conflict markers": lambda n: as_bytes(n).replace(b"\n", b"\n<<<<<<< HEAD\n", 1),
    "a PDF": lambda notebook: b"%PDF-1.7\n\xff\xfe",
    "a web page": lambda notebook: b"<!DOCTYPE html><html></html>",
    "not JSON": lambda notebook: cell_of(notebook, "entropy")["source"].encode(),
    "no notebook cells": lambda notebook: b"[1, 2]",
    "levels deep": lambda notebook: b"[" * 100_000,
    "limit is 5000": lambda n: as_bytes(n | {"cells": [code("")] * 5001}),
    "MB of code": lambda n: as_bytes(n | {"cells": [code("x = 1\n" * 400_000)]}),
    "another assignment": lambda n: as_bytes({"cells": [code("def best_split(X, y): ...")]}),
    "not a cell": lambda n: as_bytes(n | {"cells": [*n["cells"][: index_of(n, "gini")], 3]}),
}
