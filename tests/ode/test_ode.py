import csv
import json
import math
import resource
import shutil
import signal
import subprocess
import time

import h5py
import pytest

# x = x0 exp(-k t) for most runs. The root has no value below 0, and so one k fails.
MODEL = "dx = -k * x\nroot = sqrt(x)\ndy = sqrt(k)"
CASE = """
model.equations = "model.txt"
initial.y = 0
sweep.x = {from = 1, to = 4, count = 4}
sweep.k = [0.5, -1, 2]
time.end = 2
solver = {method = "bs3", rtol = 1e-8}
output = {save = ["root"], every = 0.5}
summaries = {every = 0.5, x = ["mean", "time_of_max"]}
"""
LONG = ["--set=sweep.x.count=3000", "--set=solver.chunk=50", "--set=checkpoint.seconds=0"]
FILES = ["final.csv", "series.csv", "summaries.csv"]


@pytest.fixture
def case(tmp_path):
    (tmp_path / "model.txt").write_text(MODEL)
    (tmp_path / "case.toml").write_text(CASE)
    return tmp_path / "case.toml"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def arguments(case, out):
    return ["ode", case, "--device=cpu", "--threads=1", "--out", out]


def rows(path):
    with path.open() as file:
        return list(csv.DictReader(file))


def record(out):
    return json.loads((out / "run.json").read_text())


def contents(out):
    if not (out / "results.h5").exists():
        return [(out / name).read_bytes() for name in FILES]
    with h5py.File(out / "results.h5") as file:
        return [
            file[name][...].tobytes() for name in ["status", "final/x", "series/root", "summaries/x_mean"]
        ]


def assert_resumes_as_unbroken(fluvia, arguments, out):
    fluvia(*arguments, "--resume")
    resumed, counts = contents(out), record(out)["counts"]
    shutil.rmtree(out)
    fluvia(*arguments)
    assert resumed == contents(out)
    assert all(counts[name] == record(out)["counts"][name] for name in ["steps", "runs", "failed_runs"])


def test_a_failed_run_names_its_term(fluvia, tmp_path):
    (tmp_path / "gate.txt").write_text("alpha = exp(-11 * (v + 10))\ndv = 0\ndm = alpha * (1 - m)")
    case = "model.equations = 'gate.txt'\ninitial.m = 0\nsweep.v = [0, -90]\ntime.end = 1"
    (tmp_path / "gate.toml").write_text(case + "\nsolver.method = 'bs3'")
    done = fluvia("ode", tmp_path / "gate.toml", "--out", tmp_path / "out")
    for part in ("run 1", "rate of m", "alpha (", "gate.txt:1", "exp(880)", "v = -90"):
        assert part in done.stdout + done.stderr


def test_csv_results_with_failing_runs_among_them(fluvia, arguments, out):
    assert "4 of 12 runs failed" in fluvia(*arguments).stdout
    assert record(out)["status"] == "finished"
    final, series, summaries = (rows(out / name) for name in FILES)
    assert list(final[0])[:6] == ["run", "status", "x_initial", "k", "x", "y"]
    assert [row["status"] for row in final] == ["ok", "not_finite", "ok"] * 4
    assert len(series) == 8 * 5
    for row in series:
        x, k = (float(final[int(row["run"])][name]) for name in ["x_initial", "k"])
        assert float(row["root"]) == pytest.approx(math.sqrt(x * math.exp(-k * float(row["t"]))), 1e-6)
    assert summaries[1]["x_mean"] == ""
    assert summaries[5]["x_time_of_max"] == "0.5"
    assert float(summaries[5]["x_mean"]) == pytest.approx(sum(math.exp(-n) for n in range(1, 5)) / 2, 1e-6)


def test_hdf5_holds_the_same_numbers(fluvia, arguments, out):
    fluvia(*arguments)
    final, series, summaries = (rows(out / name) for name in FILES)
    fluvia(*arguments, "--force", "--set=output.format=hdf5")
    assert not (out / "final.csv").exists()
    with h5py.File(out / "results.h5") as file:
        codes = h5py.check_enum_dtype(file["status"].dtype)
        assert list(file["status"]) == [codes[row["status"]] for row in final]
        assert list(file["sweep/k"]) == [float(row["k"]) for row in final]
        assert list(file["final/steps"]) == [int(row["steps"]) for row in final]
        assert list(file["series/t"]) == [0, 0.5, 1, 1.5, 2]
        assert list(file["series/root"][2]) == [float(row["root"]) for row in series if row["run"] == "2"]
        assert math.isnan(file["series/root"][1, 0])
        assert file["summaries/x_mean"][5] == float(summaries[5]["x_mean"])


def test_a_batch_with_no_sound_run_fails_with_the_time(fluvia, arguments, out):
    assert "run 0, with not_finite at t = 0" in fluvia(*arguments, "--set=sweep.k=[-1]", status=1).stderr
    assert record(out)["status"] == "failed"


def test_the_limit_on_steps_is_a_status(fluvia, arguments, out):
    fluvia(*arguments, "--set=sweep.k=[0, 2]", "--set=solver.max_steps=50")
    assert [row["status"] for row in rows(out / "final.csv")] == ["ok", "too_many_steps"] * 4


def test_threads_and_chunks_change_no_byte(fluvia, case, arguments, out):
    fluvia(*arguments, *LONG[:2])
    fluvia("ode", case, "--device=cpu", "--threads=2", "--out", out / "other", LONG[0])
    assert contents(out) == contents(out / "other")


@pytest.mark.parametrize("form", ["csv", "hdf5"])
@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_resumes_after_a_signal(program, fluvia, arguments, out, sent, form):
    arguments += [*LONG, f"--set=output.format={form}"]
    with subprocess.Popen([program, *arguments], stdout=subprocess.DEVNULL) as process:
        while not (out / "checkpoint.h5").exists() and process.poll() is None:
            time.sleep(0.001)
        process.send_signal(sent)
    assert process.returncode == (-sent if sent == signal.SIGKILL else 128 + sent)
    assert contents(out)
    assert_resumes_as_unbroken(fluvia, arguments, out)


def test_resumes_after_steps(fluvia, arguments, out):
    arguments += ["--set=solver.chunk=5"]
    fluvia(*arguments, "--steps=1")
    assert record(out)["status"] == "stopped"
    assert len(rows(out / "final.csv")) == 5
    assert_resumes_as_unbroken(fluvia, arguments, out)


def test_resumes_after_until(fluvia, arguments, out):
    fluvia(*arguments, "--until=1")
    assert float(rows(out / "final.csv")[0]["x"]) == pytest.approx(math.exp(-0.5), 1e-6)
    assert_resumes_as_unbroken(fluvia, arguments, out)


@pytest.mark.parametrize("form", ["csv", "hdf5"])
def test_a_full_disk_stops_clearly(program, fluvia, arguments, out, form):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))

    fluvia(*arguments)  # Fills the kernel cache.
    shutil.rmtree(out)
    arguments += [*LONG, f"--set=output.format={form}"]
    done = subprocess.run([program, *arguments], preexec_fn=limit_files, capture_output=True, text=True)
    assert done.returncode == 1
    assert "cannot write" in done.stderr
    assert record(out)["status"] == "failed"
    assert_resumes_as_unbroken(fluvia, arguments, out)


@pytest.mark.caps_memory
def test_too_little_memory_is_a_refusal_with_the_bytes_needed(program, arguments):
    def limit_memory():
        resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))

    arguments += ["--set=sweep.x.count=1e6", "--set=solver.chunk=1e6", "--set=output.every=0.002"]
    done = subprocess.run([program, *arguments], preexec_fn=limit_memory, capture_output=True, text=True)
    assert done.returncode == 2
    assert "needs over 24" in done.stderr


def test_results_too_large_for_memory_are_refused_with_their_size(fluvia, case, arguments):
    case.write_text(CASE.replace("summaries = {every = 0.5,", "summaries = {y = 'peaks', max_peaks = 9999,"))
    sizes = ["--set=summaries.every=1e-6", "--set=summaries.window=1e-6"]
    assert "one run's results take 160" in fluvia(*arguments, *sizes, status=2).stderr


@pytest.mark.parametrize("kept", [0.8, 0.1])
def test_endless_bounces_are_a_failure_at_their_limit(fluvia, case, out, kept):
    (case.parent / "model.txt").write_text("dh = v\ndv = -2")
    case.write_text(f"""model.equations = "model.txt"
        initial = {{h = 1, v = 0}}
        sweep.kept = [{kept}, 1]
        events = [{{when = "h < 0", set.v = "-kept * v"}}]
        time.end = 20""")
    fluvia("ode", case, "--device=reference", "--out", out)
    damped, elastic = rows(out / "final.csv")
    assert damped["status"] == "events_accumulate"
    assert float(damped["t"]) == pytest.approx((1 + kept) / (1 - kept), 1e-8)
    assert (elastic["status"], elastic["event1_count"]) == ("ok", "10")


@pytest.mark.parametrize(
    ("side", "method", "solver"), [(4, "radau5", "direct"), (4, "radau5", "krylov"), (16, "rodas4", "auto")]
)
def test_stiff_diffusion_on_a_periodic_square(fluvia, case, out, side, method, solver):
    cells = [(i, j) for i in range(side) for j in range(side)]
    k = 2 * math.pi / side

    def u(i, j):
        return f"u{i % side}_{j % side}"

    def exact(i, j, t):
        slow = math.cos(k * i) * math.sin(k * j) * math.exp(4 * (math.cos(k) - 1) * t)
        return slow + ((i + j) % 2 - 0.5) * math.exp(-8 * t)

    stencil = "d{0} = {1} + {2} + {3} + {4} - 4 * {0}\n"
    equations = (
        stencil.format(u(i, j), u(i - 1, j), u(i + 1, j), u(i, j - 1), u(i, j + 1)) for i, j in cells
    )
    (case.parent / "model.txt").write_text("".join(equations))
    case.write_text(
        f"model.equations = 'model.txt'\ntime.end = {side * side / 16}\n"
        f"solver = {{method = '{method}', linear_solver = '{solver}', atol = 1e-7}}\n"
        + "".join(f"initial.{u(i, j)} = {exact(i, j, 0)}\n" for i, j in cells)
    )
    fluvia("ode", case, "--device=reference", "--out", out)
    (final,) = rows(out / "final.csv")
    assert int(final["steps"]) < 150
    for i, j in cells:
        assert float(final[u(i, j)]) == pytest.approx(exact(i, j, side * side / 16), abs=2e-6)


def test_the_example_neuron_fires_above_its_rheobase(fluvia, examples, out):
    fluvia("ode", examples / "ode" / "neuron.toml", "--device=cpu", "--threads=1", "--out", out)
    spikes = {
        (float(r["adaptation"]), float(r["current"])): int(r["spike_count"]) for r in rows(out / "final.csv")
    }
    # A steady current must exceed (leak + coupling) (threshold - rest - slope), about 620 pA.
    assert spikes[0, 500] == 0
    assert spikes[0, 1000] > spikes[40, 1000] > spikes[80.5, 1000] > 0
