from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from bakeoff.plugins.reports.wrapping import wrap


@given(st.text("ab山 ,:-_/1"), st.integers(2, 30))
def test_lines_fit_lose_nothing_and_keep_whole_each_word_that_fits(text, width):
    lines = wrap(text, width)
    assert max(map(cell_len, lines)) <= width
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    for word in text.split():
        assert cell_len(word) > width or any(word in line for line in lines)


def test_a_long_name_breaks_at_its_joints():
    assert wrap("gradient-boosting:max_depth=4,learning_rate=0.1", 20) == [
        "gradient-boosting:",
        "max_depth=4,",
        "learning_rate=0.1",
    ]
    assert wrap("years_with_manager", 12) == ["years_with_", "manager"]
