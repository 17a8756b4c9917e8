import io
import os
from fractions import Fraction

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.io import savemat
from scipy.sparse import csc_array

import theorycheck as tc
from theorycheck.io.logs import read_log
from theorycheck.io.matrices import read_matrix

MATRIX = [["3/2", "-1", "0"], ["-2", "1/4", "1000"]]


def saved(tmp_path, content, name="file.csv"):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return tmp_path / name


def logged(file, **columns):
    log = read_log(file, **columns)
    return [log.rounds.tolist(), log.gaps.tolist()]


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
        "1.5,-1,0\r-2,0.25,1000\r",
        "150%,-100%,0%\n-200%,25 %,100000%\n",
        "1,5;-1;0\n-2;0,25;1\u202f000\n",
        "1.5 -1 0;\n-2 0.25 1000;\n",
        "| | L | M | R |\n|---|:-:|---|---|\n| up | 1.5 | -1 | 0 |\n| down | -2 | 1/4 | 1000 |\n",
        "Player 1,1,2,3\nup,1.5,-1,0\ndown,-2,0.25,1000\n",
        "Row,a,b,c\n1,1.5,-1,0\n2,-2,0.25,1000\n",
        ",10,20,50\n#1,1.5,-1,0\n#2,-2,0.25,1000\n",
        ",1st,2nd,3rd\n(a),1.5,-1,0\n(b),-2,0.25,1000\n",
        '"L" "M" "R"\n"up" 1.5 -1 0\n"down" -2 0.25 1000\n',
        '[[1.5, -1, 0], [-2, "1/4", 1e3]]',
        '{"A": [\n [1.5, -1, 0],\n [-2, 0.25, 1000]\n]}',
        "[[ 1.5e+00 -1.0e+00\n   0.0e+00]\n [-2.0e+00  2.5e-01\n   1.0e+03]]",
        "A = np.array([[1.5, -1., 0.],  # up\n [-2., .25, 1000.]], dtype=np.float64)",
        "% payoffs\nA = [1.5, -1, 0\n     -2 1/4 1000];",
        "m = {{3/2, -1, 0}, {-2, 1/4, 1000}};",
        r"\[ A = \begin{bmatrix} \frac32 & -1 & 0 \\ -2 & \tfrac{1}{4} & 1000 \\ \end{bmatrix} \]",
        r"$\left(\begin{array}{rrr} 1.5 & -1 & \phantom{-}0 \\[1ex] -2 & 25\% & 1000 \end{array}"
        r"\right)$",
        r"\begin{tabular}{c|ccc} & L & M & R \\ \hline \textbf{up} & $1.5$ & $-1$ & 0 \\"
        r"down & $-2$ & 0.25 & 1000 \\ \hline \end{tabular}",
    ],
)
def test_matrices_as_people_save_them(tmp_path, content):
    assert read_matrix(saved(tmp_path, content)).matrix.to_dict() == MATRIX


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
        ("$1,$2\n0,1\n3,-1\n", r"line 1: column 1: '\$1'"),
        ("0,1\n3,-1\n(2),(4)\n", "line 3: column 1"),
        ("sqrt(2),pi\n3,1\n2,4\n", "line 1: column 1"),
        ("1k,3,1\n2k,1,4\n", "line 1: column 1"),
        ("#N/A,#N/A\n3,1\n2,4\n", "line 1: column 1"),
        ("2 100 500;1 100 200\n", "not a finite"),
        (",a,b,Worst case\nx,3,-1,-1\ny,0,2,0\n", "summary"),
        (",a,b\nx,3,-1\ny,0,2\ncol_max,3,2\n", "summary"),
        ("1,2,-1,0\n2,-1,1,1\n3,0,1,-1\n", "first column reads 1, 2"),
        ("0,1,2,3\n1,2,-1,0\n2,-1,1,1\n3,0,5,-1\n", "line 1 reads 0, 1"),
        ("Alice,1,2\nup,3,-1\ndown,0,2\n", "line 1 reads 1, 2"),
        ("bid,a,b\n10,3,-1\n20,0,2\n30,1,1\n", "first column reads 10, 20"),
        ("1,1,3\n1,2,-1\n2,1,-2\n2,2,4\n", "list of entries"),
        ("i,j,payoff\n5,7,3\n9,2,-1\n", "list of entries"),
        ("me,you,u\nR,R,0\nR,P,-1\nP,R,1\n", "repeated"),
        ("3 2\n3 -1\n-2 4\n0 1\n", "size of the matrix"),
        ("3 -1\n-2 4\n\n-3 1\n2 -4\n", "separate matrices"),
        ("[[1, 2], [3, 4]] / 10", "follows the matrix"),
        ("[1 2; 3 4]'", "follows the matrix"),
        ("[[1 2 ... 5]\n [3 4 ... 6]]", "not printed"),
        ("[[[1, 2], [3, 4]], [[1, 2], [3, 4]]]", "one matrix"),
        (r"\frac12 \begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}", "beside the matrix"),
        (r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}^T", "beside the matrix"),
        (r"\begin{pmatrix} 1\frac12 & 2 \\ 3 & 4 \end{pmatrix}", "row 1: column 1"),
    ],
)
def test_doubtful_matrices_are_refused(tmp_path, content, message):
    with pytest.raises(tc.InputError, match=message):
        read_matrix(saved(tmp_path, content))


def test_a_title_takes_no_column_with_it(tmp_path):
    assert read_matrix(saved(tmp_path, "Payoffs\n1,2\n2,1\n")).matrix.shape == (2, 2)
    assert read_matrix(saved(tmp_path, "My game\n4 2 1\n2 1 0\n")).matrix.shape == (2, 3)


def test_small_games_that_only_look_labelled(tmp_path):
    assert read_matrix(saved(tmp_path, "0,1\n1,0\n")).matrix.shape == (2, 2)
    assert read_matrix(saved(tmp_path, "0,1,2\n1,0,1\n2,1,0\n")).matrix.shape == (3, 3)


@pytest.mark.parametrize(
    "body",
    [
        "{ 2 3 }\n4 1 0 5 1 4 3 2 5 0 9/2 1/2",
        '{ { "u" "d" } { "l" "c\\"" "r" } } "a { comment"\n'
        '{ { "" 0, 5 } { "" 4, 1 } { "" 1 4 } { "" 3, 2 } { "" 5, 0 } { "" 4.5, 0.5 } }'
        " 2 1 3 4 5 6",
    ],
)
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


def test_float_rounding_is_no_other_sum(tmp_path):
    def game(payoffs):
        return saved(tmp_path, f'NFG 1 R "" {{ "A" "B" }} {{ 2 1 }} {payoffs}', "game.nfg")

    result = tc.nash_set(game(f"0.7 {1 - 0.7} 0.2 0.8"))
    assert result.value == Fraction(7, 10) and "rounding" in result.notes[0]
    for payoffs in ("0.7 0.300001 0.2 0.8", f"{10**17} {-(10**17)} {10**17} {1 - 10**17}"):
        with pytest.raises(tc.InputError, match="constant-sum"):
            tc.nash_set(game(payoffs))


def workbook(path, *sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_binary_formats(tmp_path):
    array = np.array([[1.5, -1, 0], [-2, 0.25, 1000]])
    np.savez_compressed(tmp_path / "a.npz", A=array, seed=3)
    savemat(tmp_path / "a.mat", {"A": array, "n": 3, "title": "a game"})
    savemat(tmp_path / "sparse.mat", {"A": csc_array(array)})
    labelled = [["Game 7"], [], [None, "L", "M", "R"], ["up", *array[0]], ["down", *array[1]]]
    workbook(tmp_path / "a.xlsx", [[None, *row] for row in labelled])
    for file in tmp_path.iterdir():
        assert (tc.Study(A=str(file)).family.a.at(np.array([1]))[0] == array).all()


def test_doubtful_binary_files_are_refused(tmp_path):
    np.savez(tmp_path / "two.npz", A=np.eye(2), B=-np.eye(2))
    savemat(tmp_path / "complex.mat", {"A": 1j * np.eye(2)})
    workbook(tmp_path / "sheets.xlsx", [[1, 2]], [[3, 4]])
    workbook(tmp_path / "formulas.xlsx", [[1, 2, "=A1+B1"], [3, 4, "=A2+B2"]])
    causes = {"two": "A, B", "complex": "real numbers", "sheets": "one sheet", "formulas": "=A1"}
    for file in tmp_path.iterdir():
        with pytest.raises(tc.InputError, match=causes[file.stem]):
            tc.nash_set(file)


def test_the_result_says_what_was_taken_as_labels(tmp_path):
    file = saved(tmp_path, ",5,9\n5,3,-1\n9,-2,4\n")
    study = tc.Study(A=str(file), schedule="t").replace(rounds=5)
    for result in (tc.nash_set(file), tc.check_family(study), tc.verify(study).run):
        assert "labels of the rows: 5, 9" in result.to_dict()["notes"][0]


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
        "Wall time,Step,Value\n1700000000,10,0.5\n1700000009,20,0.25\n",
        "[[1700000000.5, 10, 0.5], [1700000009.5, 20, 0.25]]",
        '"Step","a - gap","a - gap__MIN","a - gap__MAX"\n"10","0.5","0","1"\n"20","0.25","0","1"\n',
        "_step,_runtime,trainer/global_step,gap\n0,3,10,0.5\n1,7,20,0.25\n",
        "epoch,gap,loss,step\n0,,3,5\n0,0.5,,10\n1,,2,20\n1,0.25,,20\n",
        "t,step,gap\n10,0.1,0.5\n20,0.05,0.25\n",
        "t,iteration,gap\n3,10,0.5\n7,20,0.25\n",
        "Unnamed: 0,round,gap\n0,10,0.5\n1,15,NaN\n2,20,0.25\n",
        "   round   gap\n0     10  0.50\n1     20  0.25\n",
        "method,round,gap\nhedge,10,0.5\nhedge,20,0.25\n",
        '{"step": 10, "gap": 0.5}\n\n{"step": 15, "gap": NaN}\n{}\n{"step": 20, "gap": 0.25}',
        "starting\niter=10, gap=0.5\niter=20, gap=2.5e-1\n",
    ],
)
def test_logs_as_people_save_them(tmp_path, content):
    assert logged(saved(tmp_path, content)) == [[10, 20], [0.5, 0.25]]


@pytest.mark.parametrize(
    "content", ["0.5\n0.25\n", "gap\n0.5\n0.25\n", ",gap\n0,0.5\n1,0.25\n", "gap\n0,5\n0,25\n"]
)
def test_logs_of_gaps_alone(tmp_path, content):
    assert logged(saved(tmp_path, content)) == [[1, 2], [0.5, 0.25]]


@pytest.mark.parametrize("line", ["{t},{t}.5", "{t};{t},5", "{t}  {t}.5"])
def test_long_logs(tmp_path, line):
    text = "A title\n" + "\n".join(line.format(t=t) for t in range(1, 3001))
    rounds, gaps = logged(saved(tmp_path, text))
    assert rounds == [gap - 0.5 for gap in gaps] == list(range(1, 3001))
    with pytest.raises(tc.InputError, match="line 3001"):
        read_log(saved(tmp_path, text + "x"))


def test_unclear_columns_are_refused(tmp_path):
    file = saved(tmp_path, "t,gap_a,gap_b\n1,2,3\n")
    with pytest.raises(tc.InputError, match="--column"):
        read_log(file)
    assert read_log(file, "GAP_B").gaps.tolist() == [3]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("time,gap\n3,0.5\n7,0.25\n", "may be a time"),
        ("elapsed (s),gap\n3,0.5\n7,0.25\n", "may be a time"),
        ("t,gap\n3.2,0.5\n7.9,0.25\n", "may be a time"),
        ("1700000000 0.5\n1700000060 0.25\n", "may be a time"),
        ("t,step,gap\n3,10,0.5\n7,20,0.25\n", "--round-column"),
        ("round,gap\n1,0.5\n2,0.25\n1,0.7\n2,0.6\n", "lines 2 and 4.*several runs"),
        ("seed,round,gap\n0,1,0.5\n1,2,0.25\n", "'seed' varies"),
        ("round,gap\n1,0.5\nround,gap\n2,0.25\n", "line 3"),
        ("round,gap\n1,0.5\n2,inf\n", "line 3"),
    ],
)
def test_doubtful_logs_are_refused(tmp_path, content, message):
    with pytest.raises(tc.InputError, match=message):
        read_log(saved(tmp_path, content))


def test_chosen_columns_are_used_and_named(tmp_path):
    rows = (f"{t},{3 * t},{t**-0.6},{t**-0.1}\n" for t in range(1, 2001))
    file = saved(tmp_path, "time,step,mine,gap\n" + "".join(rows))
    result = tc.fit_rate(file, schedule="t^0.7", column="mine", round_column="Time")
    assert result.to_dict()["columns"] == {"round": "time", "gap": "mine"}
    assert result.exponent == pytest.approx(-0.6) and result.windows[-1].last == 2000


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
    "a.txt": b"A = np.array([[1.5, 2], [3, 4]])",
    "a.tex": rb"\begin{array}{cc} \frac12 & 2 \\ 3 & 4 \end{array}",
    "a.jsonl": b'{"step": 1, "gap": 0.5}\n{"step": 2, "gap": 0.25}\n',
    "log.csv": b"# run\nround,time,gap\n1,0.1,0.5\n2,0.2,nan\n3,0.3,0.25\n",
    "a.toml": b"[parameters]\na = 0.7\n[matrices]\nB = { uniform = [0, 1], shape = [2, 2] }\n"
    b'[game]\nA = { cycle = ["B", [[1, 2], [3, "t"]]] }\n'
    b'[learner]\nschedule = "t^a"\nstart = [1, 0]\n',
}


@settings(max_examples=900)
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
        ('[game]\nA = [[1]]\n[learner]\nschedule = "t^\\nu"', "line 4.*single quotes"),
        ('[game]\nA = [[1]]\n[learner]\nschedule = "\\sqrt{t}"', "single quotes"),
    ],
)
def test_bad_studies(tmp_path, text, message):
    with pytest.raises(tc.InputError, match=message):
        tc.load_study(saved(tmp_path, text, "study.toml"))


def test_toml_is_parsed_as_written(tmp_path):
    saved(tmp_path, "1,-1\n-1,1\n", "2023–24 “a”.csv")
    text = '[game] # not a key:\u2028C = 1\nA = "2023–24 “a”.csv"\nE = [[−1, 0], [0, “1/t”]]\n'
    table = tc.load_study(saved(tmp_path, text, "study.toml")).family.c.table()
    assert str(table) == "[[0, -1], [-1, 1 + 1/t]]"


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
