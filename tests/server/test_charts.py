from server.web.shared.charts import Axis, Plot


def test_an_axis_ends_on_round_values_and_survives_having_one_or_none():
    assert [label for _, label in Axis.around("", [-3.2, 3]).ticks()] == ["−4", "−2", "0", "2", "4"]
    assert [label for _, label in Axis("", 0, 1, ".0%").ticks()] == ["0%", "20%", "40%", "60%", "80%", "100%"]
    for values in [], [7]:
        axis = Axis.around("", values)
        assert axis.low < axis.high


def test_higher_values_are_drawn_higher_and_none_outside_the_frame():
    plot = Plot(Axis("", 0, 10), Axis("", 0, 1))
    assert [plot.y(value) for value in (-1, 0, 1, 2)] == [plot.bottom, plot.bottom, plot.top, plot.top]
    assert plot.x(5) == (plot.left + plot.right) / 2
