from models_bench.findings import finding_rows


def test_findings_read_as_words_and_numbers():
    findings = {
        "known_phrases": 12345,
        "tuning_f1": 0.41234,
        "tuned": True,
        "sweep": {"10": 0.2, "at_m": None},
    }
    assert finding_rows(findings) == [
        ("Known phrases", "12,345", False),
        ("Tuning F1", "0.412", False),
        ("Tuned", "Yes", False),
        ("Sweep", "", False),
        ("10", "0.2", True),
        ("At M", "None", True),
    ]
