import csv
import io

from hypothesis import given
from hypothesis import strategies as st

from treeschool.course.lms.table import Table


@given(st.lists(st.sampled_from([b",", b'"', b"\r", b"\n", b"a", b" ", b"\xe9", b"\xef\xbb\xbf"])))
def test_any_bytes_come_back_as_they_were(parts):
    assert bytes(Table(b"".join(parts), ",")) == b"".join(parts)


@given(
    rows=st.lists(st.lists(st.text('a,;"\n\t'), min_size=2, max_size=4), min_size=1, max_size=4),
    separator=st.sampled_from(",;\t"),
    quoting=st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
)
def test_setting_a_cell_agrees_with_the_csv_module(rows, separator, quoting):
    def written():
        csv.writer(text := io.StringIO(), delimiter=separator, quoting=quoting).writerows(rows)
        return text.getvalue()

    table = Table(written().encode(), separator)
    table.set(table.rows[len(rows) - 1], 1, "7,5")
    rows[-1][1] = "7,5"
    assert list(csv.reader(io.StringIO(bytes(table).decode()), delimiter=separator)) == rows
