import csv
from pathlib import Path


def test_an_experiment_writes_medians_and_plots(cli):
    summary = cli("study", "bmam", "-o", "out", "--seeds", 2, "--evaluations", 600)
    rows = list(csv.DictReader(Path("out/medians.csv").read_text().splitlines()))
    assert len(rows) == 12 and all(0 < float(row["mse"]) < 1 and float(row["evaluations"]) < 700 for row in rows)
    assert "2sin" in summary and Path("out/study.html").read_text().count("data:image/png") == 4
