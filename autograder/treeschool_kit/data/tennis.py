"""The weather table of Quinlan (1986), "Induction of decision trees", as the play-tennis days."""

import numpy as np

TABLE = """\
outlook  temperature humidity wind   play
sunny    hot         high     weak   no
sunny    hot         high     strong no
overcast hot         high     weak   yes
rain     mild        high     weak   yes
rain     cool        normal   weak   yes
rain     cool        normal   strong no
overcast cool        normal   strong yes
sunny    mild        high     weak   no
sunny    cool        normal   weak   yes
rain     mild        normal   weak   yes
sunny    mild        normal   strong yes
overcast mild        high     strong yes
overcast hot         normal   weak   yes
rain     mild        high     strong no"""


def play_tennis() -> dict[str, np.ndarray]:
    """Fourteen days by column: outlook, temperature, humidity, wind, and whether we played."""
    rows = [line.split() for line in TABLE.splitlines()]
    return {name: np.array(column) for name, *column in zip(*rows)}
