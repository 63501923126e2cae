import numpy as np
import openpyxl
import pytest
import xlwt
from hypothesis import given
from hypothesis import strategies as st

import f3hw
from f3hw.data.columns import dataset_from
from f3hw.errors import InputError
from f3hw.options import Columns

NAMES = ["Température", "flow rate", "y"]
VALUES = np.round(np.random.default_rng(0).normal(0, 40, (25, 3)), 2)


def dataset(path, target=None, task=None, **reading):
    return dataset_from(f3hw.read_table(path, **reading), Columns(target, task=task))


def written(folder, text, encoding="utf-8"):
    (folder / "table.csv").write_bytes(text.encode(encoding))
    return folder / "table.csv"


def is_the_clean_table(data):
    names = [own.name for own in (*data.signature.inputs, *data.signature.outputs)]
    return names == NAMES and np.array_equal(np.hstack([data.x, data.y]), VALUES)


@pytest.mark.parametrize(
    ("name", "target", "rows", "inputs", "first_target"),
    [
        ("Hahn1.dat", "1", 236, 1, 0.591),
        ("Thurber.dat", "1", 37, 1, 80.574),
        ("Chwirut1.dat", "1", 214, 1, 92.9),
        ("graphite_LGM50_ocp_Chen2020.csv", None, 248, 1, None),
        ("ecm_example_ocv.csv", None, 110, 1, None),
        ("Concrete_Data.csv", None, 1030, 8, 79.99),
        ("yacht_hydrodynamics.data", None, 308, 6, 0.11),
        ("ENB2012_data.xlsx", "Y1,Y2", 768, 8, 15.55),
        ("winequality-red.csv", None, 1599, 11, 5),
        ("auto-mpg.data", "1", 392, 7, 18),
        ("bezdekIris.data", None, 150, 4, None),
    ],
)
def test_a_published_table_reads_whole(published, name, target, rows, inputs, first_target):
    data = dataset(published / "data" / name, target, None if first_target is None else "regress")
    assert data.x.shape == (rows, inputs) and (
        first_target is None or data.y[0, 0] == pytest.approx(first_target, abs=0.005)
    )


@given(
    marks=st.sampled_from(
        [(",", "."), (";", "."), (";", ","), ("\t", "."), ("\t", ","), ("|", "."), ("   ", "."), (", ", ".")]
    ),
    above=st.sampled_from(["", "Run 7, second try\n\n", "# logged 2024-01-05\n", "\n\n"]),
    between=st.sampled_from(["", "\n", "# a pause\n"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    quote=st.sampled_from(["", '"']),
)
def test_a_file_as_people_save_it_is_the_clean_table(
    tmp_path_factory, marks, above, between, line_end, encoding, quote
):
    rows = [NAMES, *([f"{value:.2f}".replace(".", marks[1]) for value in row] for row in VALUES)]
    lines = [marks[0].join(f"{quote}{cell}{quote}" for cell in row) + "\n" for row in rows]
    text = (above + "".join(lines[:9]) + between + "".join(lines[9:])).replace("\n", line_end)
    assert is_the_clean_table(dataset(written(tmp_path_factory.mktemp("saved"), text, encoding)))


def test_workbooks_old_and_new_with_a_title_and_a_margin(tmp_path):
    new, old = openpyxl.Workbook(), xlwt.Workbook()
    sheet = old.add_sheet("data")
    for line, row in enumerate([["Pump test"], [], NAMES, *VALUES.tolist()]):
        for column, cell in enumerate(row, 1):
            new.active.cell(line + 1, column + 1, cell)
            sheet.write(line, column, cell)
    new.create_sheet("empty")
    new.save(tmp_path / "table.xlsx")
    old.save(tmp_path / "table.xls")
    assert is_the_clean_table(dataset(tmp_path / "table.xlsx")) and is_the_clean_table(dataset(tmp_path / "table.xls"))
    new.copy_worksheet(new.active)
    new.save(tmp_path / "table.xlsx")
    with pytest.raises(InputError, match="--sheet"):
        dataset(tmp_path / "table.xlsx")


def test_nothing_is_left_out_in_silence(tmp_path):
    data = dataset(written(tmp_path, "a,name,y\n1,x,2\n2,y,\n\n?,z,4\n4,w,5\n5,v,6\nTotal,,17\n"))
    assert data.y[:, 0].tolist() == [2, 5, 6]
    for fact in ("line 8", "'name' holds no numbers", "2 of 5 rows (lines 3, 5)"):
        assert fact in " ".join(data.notes)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a\ty\n1,234\t2\n3,456\t4\n5,678\t6\n", "decimals or thousands. Pass --decimal"),
        ("a,y\n1,2\n3,4,5\n6,7\n8,9\n", "line 3 has 3 cells"),
        ("a,y\n1,2\n\n3,inf\n6,7\n", "line 4: 'inf' in the column 'y' is not a finite number"),
        ("a,y\n1,2\n3x,4\n6,7\n8,9\n", "line 3: '3x'"),
        ("", "no table"),
        ("a,y\n", "no table"),
        (",".join(["1"] * 2000) + "\n", "at most 1024"),
    ],
)
def test_a_flaw_or_a_doubt_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        dataset(written(tmp_path, text))


def test_predict_finds_its_columns_and_says_what_is_out_of_range(model, tmp_path):
    prediction = f3hw.predict(model, written(tmp_path, "note;B;A\nx;20;0,5\ny;45;1\nz;;1\n"))
    assert np.array_equal(prediction.values[:2], model.predict([[0.5, 20], [1, 45]])) and np.isnan(
        prediction.values[2, 0]
    )
    assert (
        "(line 4) have a missing input" in prediction.notes[0]
        and "'b' outside the trained range" in prediction.notes[1]
    )
