from worlds.wording import coordinates, counted, one_line


def test_a_place_is_never_at_minus_zero():
    assert coordinates((-0.004, -0.0, -1.236)) == "(0.00, 0.00, -1.24)"


def test_counts_agree_with_their_nouns():
    assert [counted(n, "part") for n in (0, 1, 1200)] == ["0 parts", "1 part", "1,200 parts"]


def test_a_name_is_shown_on_one_line_with_both_its_ends():
    assert one_line("door\n 1\x1b[2J") == r"door 1\x1b[2J"
    assert one_line("the door of the kitchen", 10) == "the d…chen"
