from datetime import date

from django.template.loader import render_to_string
from hypothesis import given
from hypothesis import strategies as st

from webapp.charts import Axis, Series, chart, shares

heights = st.none() | st.integers(0, 10**7) | st.floats(0.001, 1)


@given(st.dictionaries(st.dates(date(2020, 1, 1), date(2030, 1, 1)), heights, max_size=6), st.booleans())
def test_any_figures_are_drawn_inside_the_plot_between_distinct_ticks(points, bars):
    drawn = chart("", [Series("", sorted(points.items()), bars=bars)])
    assert (drawn is None) == all(height is None for height in points.values())
    if drawn:
        assert 2 <= len({tick.text for tick in drawn.y_ticks}) == len(drawn.y_ticks) <= 7
        assert all(0 <= float(at[:-1]) <= 100 for mark in drawn.series[0].marks for at in mark[:2])


def test_a_gap_breaks_the_line_and_the_figures_are_there_as_text():
    series = Series("<b>", [(0, 0), (1, 0.5), (2, None), (4, 1)])
    drawn = chart("", [series], Axis(whole=True), shares(), events=[(1, "new")], events_name="Event")
    assert drawn.series[0].line == "M0.00,100.00L25.00,50.00M100.00,0.00"
    assert drawn.rows == [["0", "0%", ""], ["1", "50%", "new"], ["2", "", ""], ["4", "100%", ""]]
    page = render_to_string("parts/chart.html", {"chart": drawn})
    assert "<b>" not in page
    assert "style" not in page
