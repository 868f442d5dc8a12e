"""The tutorial of docs/plugins.md, as a reader follows it."""

from tests.planners.plugins.packages import blocks


def test_the_tutorial_is_under_fifty_lines():
    assert sum(len(blocks(language)[0].splitlines()) for language in ("toml", "python")) < 50
