"""The form of what `grade`, `import` and `export` print."""

from treeschool_kit.show import printable


def message(lines: list[str], sections: dict[str, list[str]]) -> str:
    """Empty lines and sections are left out."""
    blocks = ["\n".join(one_line(line) for line in lines if line)]
    for title, items in sections.items():
        if items:
            blocks.append("\n  ".join([f"{title}:", *map(one_line, items)]))
    return "\n\n".join(blocks)


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def one_line(text: str) -> str:
    """A student's text cannot start a line of its own, or drive the terminal."""
    return printable(text).replace("\n", "\\n")
