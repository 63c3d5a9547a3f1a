"""What a process of the package loads, and how it and `cudafilters exec` end."""

import signal
import subprocess
import sys

import pytest


def test_only_the_cpu_loads_a_module_for_the_pixel_type():
    program = """
import cudafilters, numpy
for device in ("gpu", "cpu"):
    cudafilters.chain(numpy.ones((9, 9), "uint8"), cudafilters.open, cudafilters.otsu, device=device)
    print("cudafilters-types" in open("/proc/self/maps").read())
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["False", "True"]


@pytest.mark.parametrize(("device", "radius"), [("cpu", 1), ("cpu", 40), ("gpu", 1)])
def test_python_ends_with_its_own_status_while_daemons_filter(device, radius):
    program = f"""
import atexit, threading, time, numpy
atexit.register(lambda: print(cudafilters.median(numpy.ones((3, 3)), device="cpu").sum()))
import cudafilters
def work():
    while True:
        cudafilters.median(numpy.arange(90000.0).reshape(300, 300), {radius}, device="{device}")
for _ in range(3):
    threading.Thread(target=work, daemon=True).start()
time.sleep(0.5)
raise SystemExit(5)
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=100)
    assert (result.returncode, result.stdout, result.stderr) == (5, "9.0\n", "")


@pytest.mark.parametrize(("script", "status"), [("exit 9", 9), ("kill -TERM $$", 128 + signal.SIGTERM)])
@pytest.mark.parametrize("children", [signal.SIG_DFL, signal.SIG_IGN])
def test_exec_ends_as_its_program_does(script, status, children):
    words = ["cudafilters", "exec", "sh", "-c", script]
    result = subprocess.run(words, preexec_fn=lambda: signal.signal(signal.SIGCHLD, children), capture_output=True)
    assert result.returncode == status


@pytest.mark.parametrize("name", ["SIGHUP", "SIGTERM", "SIGUSR1", "SIGUSR2", "SIGALRM", "SIGXCPU", "SIGRTMIN"])
def test_exec_passes_signals_on(name):
    program = f"import signal, sys, time; signal.signal(signal.{name}, lambda *_: sys.exit(6)); print(); time.sleep(60)"
    with subprocess.Popen(["cudafilters", "exec", sys.executable, "-uc", program], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(getattr(signal, name))
    assert process.returncode == 6
