from pathlib import Path

from planners import read_scenario
from tests.planners.crowds.minds.watching import watch

ROOT = Path(__file__).parents[4]


def test_the_campus_morning_has_the_papers_scenes():
    crowd = read_scenario(ROOT / "planners" / "examples" / "campus.toml")
    seen = watch(crowd.people, crowd.venues, crowd.world, seconds=11.34 * 3600, begins=crowd.begins)
    where = {name: seen.at(name, 20 * 60) for name in seen.track}  # at 11:05
    in_hall = {name for name, (x, y) in where.items() if 6 < x < 20 and 25 < y < 35}
    assert in_hall == {*(f"student {n + 1}" for n in range(30)), "lecturer", "assistant", "runner"}
    assert where["weary student"][1] < 10 and "leisure" in seen.doings("weary student")
    assert "hurrying" in seen.doings("runner")
    assert seen.notes("latecomer") == "gave up hall: too late"
    assert seen.day["junior"].entries[1][2:5] == ("accompanying", "library", "senior")
