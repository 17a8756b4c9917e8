import io
import os
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import theorycheck as tc
from theorycheck.core import files
from theorycheck.games.reading import read_matrix
from theorycheck.theorem.logs import read_log

MATRIX = [["3/2", "-1", "0"], ["-2", "1/4", "1000"]]


def saved(tmp_path, content, name="file.csv"):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return tmp_path / name


@pytest.mark.parametrize(
    "content",
    [
        "1.5,-1,0\n-2,0.25,1000",
        "\ufeff1.5,-1,0\r\n-2,0.25,1000\r\n",
        "1.5\t-1\t0\r\n-2\t0.25\t1000\r\n".encode("utf-16"),
        "sep=;\n1,5;-1;0\n-2;0,25;1.000\n",
        "1,5 -1 0\n-2 0,25 1000\n",
        '"1,5",-1,0\n-2,"0,25",1000\n',
        '1.5,-1,0\n-2,0.25,"1,000"\n',
        "  1.5   -1  0\n -2  0.25  1000\n",
        "# made by savetxt\n1.5e+00 -1.0e+00 0.0e+00\n-2.0e+00 2.5e-01 1.0e+03\n",
        ",0,1,2\n0,1.5,-1.0,0.0\n1,-2.0,0.25,1000.0\n",
        "     0     1     2\n0  1.5 -1.00     0\n1 -2.0  0.25  1000\n",
        "row,L,M,R\nup,1.5,-1,0\ndown,-2,0.25,1000\n",
        "Payoffs of game 7,,\n,,\nL,M,R\n3/2, −1, 0\n\n−2, 1/4, 1000\n,,\nSource: our notes,,\n",
        "Table 1\n\n1.5 -1 0\n-2 0.25 1000\n",
        ",,,\n,1.5,-1,0,\n,-2,0.25,1000,\n",
    ],
)
def test_matrices_as_people_save_them(tmp_path, content):
    assert read_matrix(saved(tmp_path, content))[0].to_dict() == MATRIX


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("0,1,2\n1.5,-1,0\n-2,0.25,7\n", "pandas"),
        ("1\t1,234\n2\t3\n", "decimals or thousands"),
        ("1,5;2.5\n1;1\n", "decimal comma"),
        ("1,2,3\n4,5\n6,7,8\n", "line 2 has 2"),
        ("1,2\n4,5,6\n7,8,9\n", "line 2 has 3"),
        ("1,2,3\n4,5,6\n7,8\n", "line 3 has 2"),
        ("nan,nan\n1,2\n", "line 1: column 1"),
        ("1,x\n1,2\n", "line 1: column 2"),
        ("x,1\n1,2\n", "line 1: column 1"),
        ("1,,3\n4,5,6\n", "column 2: is empty"),
        ("1,2,\n4,5,6\n", "line 2 has 3"),
        ("a b\n1 5 6\n2 7 8\n", "could be a title"),
        ("a,1,2\nb,3,4\nTotal,4,6\n", "summary"),
        ("", "no numbers"),
    ],
)
def test_doubtful_matrices_are_refused(tmp_path, content, message):
    with pytest.raises(tc.InputError, match=message):
        read_matrix(saved(tmp_path, content))


def test_a_title_takes_no_column_with_it(tmp_path):
    assert read_matrix(saved(tmp_path, "Payoffs\n1,2\n2,1\n"))[0].shape == (2, 2)
    assert read_matrix(saved(tmp_path, "My game\n4 2 1\n2 1 0\n"))[0].shape == (2, 3)


def test_small_games_that_only_look_labelled(tmp_path):
    assert read_matrix(saved(tmp_path, "0,1\n1,0\n"))[0].shape == (2, 2)
    assert read_matrix(saved(tmp_path, "0,1,2\n1,0,1\n2,1,0\n"))[0].shape == (3, 3)


@pytest.mark.parametrize(
    "body",
    [
        '{ 2 3 }\n4 1 0 5 1 4 3 2 5 0 9/2 1/2',
        '{ { "u" "d" } { "l" "c\\"" "r" } } "a { comment"\n'
        '{ { "" 0, 5 } { "" 4, 1 } { "" 1 4 } { "" 3, 2 } { "" 5, 0 } { "" 4.5, 0.5 } }'
        " 2 1 3 4 5 6",
    ],
)  # fmt: skip
def test_gambit_files(tmp_path, body):
    # Player 1 gets [[4, 1, 5], [0, 3, 4.5]], and mixing evenly secures 2.
    file = saved(tmp_path, f'NFG 1 R "a game" {{ "A" "B" }} {body}', "game.nfg")
    result = tc.nash_set(file)
    assert (result.value, result.vertices) == (2, [(Fraction(1, 2),) * 2])
    assert tc.Study(A=str(file)).family.a.table()[0] == [-4, -1, -5]


def test_a_game_that_is_not_constant_sum(tmp_path):
    file = saved(tmp_path, 'NFG 1 R "" { "A" "B" } { 2 1 } 1 -1 2 0', "game.nfg")
    with pytest.raises(tc.InputError, match="row 2, column 1.*constant-sum"):
        tc.nash_set(file)


def test_no_pickle_is_loaded(tmp_path):
    class Payload:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    np.save(tmp_path / "game.npy", np.array([[Payload()]], object))
    with pytest.raises(tc.InputError):
        tc.nash_set(tmp_path / "game.npy")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "content",
    [
        "round,gap\n10,0.5\n20,0.25\n",
        "Gap;Iteration\n0,5;10\n0,25;20\n",
        "# t gap\n1.0e+01 5.0e-01\n2.0e+01 2.5e-01\n",
        "10 0.5\n20 0.25\n",
        ",t,loss,gap\n0,10,3,0.5\n1,15,2,\n2,20,1,0.25\n",
        "My run\n\nstep\texploitability\n10\t0.5\n20\t0.25\n",
        "0,1\n10,0.5\n20,0.25\n",
        ",0,1\n0,10,0.5\n1,20,0.25\n",
        ",gap\n10,0.5\n20,0.25\n",
    ],
)
def test_logs_as_people_save_them(tmp_path, content):
    assert np.array(read_log(saved(tmp_path, content))).tolist() == [[10, 20], [0.5, 0.25]]


@pytest.mark.parametrize("content", ["0.5\n0.25\n", "gap\n0.5\n0.25\n", "gap\n0,5\n0,25\n"])
def test_logs_of_gaps_alone(tmp_path, content):
    assert np.array(read_log(saved(tmp_path, content))).tolist() == [[1, 2], [0.5, 0.25]]


@pytest.mark.parametrize("line", ["{t},{t}.5", "{t};{t},5", "{t}  {t}.5"])
def test_long_logs(tmp_path, line):
    text = "A title\n" + "\n".join(line.format(t=t) for t in range(1, 3001))
    rounds, gaps = read_log(saved(tmp_path, text))
    assert list(rounds) == list(gaps - 0.5) == list(range(1, 3001))
    with pytest.raises(tc.InputError, match="line 3001"):
        read_log(saved(tmp_path, text + "x"))


def test_unclear_columns_are_refused(tmp_path):
    file = saved(tmp_path, "t,gap_a,gap_b\n1,2,3\n")
    with pytest.raises(tc.InputError, match="--column"):
        read_log(file)
    assert read_log(file, "GAP_B")[1].tolist() == [3]


def test_an_empty_gap_column_is_refused(tmp_path):
    with pytest.raises(tc.InputError, match="empty"):
        read_log(saved(tmp_path, "round,gap\n1,\n2,\n"))


def _npy():
    np.save(buffer := io.BytesIO(), np.eye(2))
    return buffer.getvalue()


SEEDS = {
    "a.csv": b"title\n,a,b\nx,1.5,2\ny,3,4/5\n",
    "a.nfg": b'NFG 1 R "" { "A" "B" } { { "u" } { "l" "r" } } { { "" 1, -1 } } 1 0',
    "a.npy": _npy(),
    "a.toml": b'[parameters]\na = 0.7\n[matrices]\nB = { uniform = [0, 1], shape = [2, 2] }\n'
    b'[game]\nA = { cycle = ["B", [[1, 2], [3, "t"]]] }\n'
    b'[learner]\nschedule = "t^a"\nstart = [1, 0]\n',
}  # fmt: skip


@settings(max_examples=500)
@given(st.sampled_from(sorted(SEEDS)), st.data())
def test_damaged_files_give_only_input_errors(tmp_path_factory, name, data):
    content = bytearray(SEEDS[name])
    junk = st.binary(max_size=3) | st.sampled_from([bytes([c]) for c in b'",;{}[]\n 0-.='])
    for _ in range(data.draw(st.integers(1, 3))):
        start = data.draw(st.integers(0, len(content)))
        content[start : start + data.draw(st.integers(0, 6))] = data.draw(junk)
    file = saved(tmp_path_factory.getbasetemp(), bytes(content), name)
    for reader in [tc.load_study] if name == "a.toml" else [read_matrix, read_log]:
        try:
            assert reader(file)
        except tc.InputError as error:
            assert name in str(error)


def test_an_interrupted_write_keeps_the_old_file(tmp_path, monkeypatch):
    file = saved(tmp_path, "old")

    def interrupted(path, data):
        path.write_text("ne")
        raise KeyboardInterrupt

    monkeypatch.setattr(type(file), "write_bytes", interrupted)
    with pytest.raises(KeyboardInterrupt):
        files.write(file, "new")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("file.csv", "old")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[game]\nA = [[1]]\n[learner]\nshedule = "t"', r"\[learner\].*did you mean 'schedule'"),
        ("[gmae]\nA = [[1]]", "did you mean 'game'"),
        ("[game]\nA = [[1]]\nrounds = 5", r"belongs under \[run\]"),
        ('[game]\nA = [[1]]\n[learner]\nmethod = "hegde"', "learner.method.*'hedge'"),
        ('[game]\nA = [["1", "1 +"]]', "game.A: row 1, column 2: at position 4"),
        ("[game]\nA = [[1, 2]]\nE = [[1], [2]]", "game.E.*shape"),
        ('[matrices]\nP = [[1]]\n[game]\nA = "P * P"', "scaled and added"),
        ("[game]\nA = [[1], [2]]\n[learner]\nstart = [0.5, 0.4]", "learner.start.*sum to 1"),
        ("[game]\nA = [[1]]\n[run]\nrounds = 0.5", "run.rounds"),
        ("[game]\nA = [[1]]\n[run]\ndigits = 1000000", "run.digits"),
        ('[game]\nA = "missing.csv"', "missing.csv: cannot be read"),
        ('[game]\nA = [[1]]\n[learner]\npsi = "sqrt(x)"', "convex"),
        ('[game]\nA = [["sqrt(100 - t)"]]', "game.A: has no real value"),
        ('[game]\nA = [["1/(t % 3)"]]', "game.A: has no real value"),
        ("[game]\nA = t^2", "line 2"),
    ],
)
def test_bad_studies(tmp_path, text, message):
    with pytest.raises(tc.InputError, match=message):
        tc.load_study(saved(tmp_path, text, "study.toml"))


def test_a_study_is_relative_to_its_file_and_saves_whole(tmp_path):
    saved(tmp_path, "0.1;0.7\n0.7;0.1\n", "m.csv")
    text = '[Parameters]\n"α" = 0.70000000000000000001\n[matrices]\nM = "m.csv"\n[game]\na = "M"\n'
    text += '[LEARNER]\nMethod = "PGD"\nschedule = "t^alpha"\n'
    study = tc.load_study(saved(tmp_path, text.encode("utf-16"), "study.toml"))
    study.save(tmp_path / "copy.toml")
    (tmp_path / "m.csv").unlink()
    copy = tc.load_study(tmp_path / "copy.toml")
    assert copy.learner.schedule.exp == Fraction(7, 10) + Fraction(1, 10**20)
    assert copy.family.a.table()[0] == [Fraction(1, 10), Fraction(7, 10)]
