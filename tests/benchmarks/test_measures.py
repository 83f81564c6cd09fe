from benchmarks.measures import CYCLES, RELEASE_BY_API, SCRIPTS, SQLITE, Round, table


def test_goals_are_judged_by_both_programs_medians_and_a_near_miss_is_a_miss():
    cycles, release = CYCLES[SQLITE, 1], RELEASE_BY_API.seconds
    rounds = [
        Round({cycles: 5, release: 20}, {cycles: 40, release: 2.001, SCRIPTS: 70}),
        Round({cycles: 4, release: 30}, {cycles: 50, release: 1, SCRIPTS: 40}),
        Round({cycles: 9, release: 10}, {cycles: 99, release: 4, SCRIPTS: 50}),
    ]
    assert [line.split(" | ")[3:] for line in table(rounds).splitlines()[2:]] == [
        ["10.0×", "8.0×, 12.5×, 11.0×", "10×", "yes |"],
        ["9.9×", "9.9×, 30.0×, 2.5×", "10×", "no |"],
        ["–", "70.0 KB, 40.0 KB, 50.0 KB", "60.0 KB", "yes |"],
    ]
