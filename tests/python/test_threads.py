"""The package's own threads, each case in a new process."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

START = """
import os, threading, numpy as np, libpool
x = np.ones((4, 16, 200, 200), np.float32)
def count():
    return len(os.listdir("/proc/self/task"))
"""


def output_of(program, limit, **variables):
    environment = os.environ | {"OMP_NUM_THREADS": limit} | variables
    command = [sys.executable, "-c", START + program]
    return subprocess.check_output(command, env=environment, text=True, timeout=120).strip()


def test_no_openmp_is_loaded():
    program = "libpool.max_pool(x, 3)\nprint('libgomp' in open('/proc/self/maps').read())"
    assert output_of(program, "2") == "False"


def test_the_default_count_is_omp_num_threads():
    assert output_of("print(libpool.get_num_threads())", "5") == "5"


def test_an_openmp_that_pins_the_main_thread_leaves_the_other_cpus():
    program = """
import ctypes
ctypes.CDLL("libgomp.so.1", ctypes.RTLD_GLOBAL)
assert len(os.sched_getaffinity(0)) == 1
before = count()
libpool.max_pool(x, 3)
print(count() - before)
"""
    assert output_of(program, "2", OMP_PROC_BIND="true", OPENBLAS_NUM_THREADS="1") == "1"


def test_callers_share_no_more_threads_than_were_set():
    program = """
libpool.set_num_threads(2)
before, barrier = count(), threading.Barrier(11)
def work():
    libpool.max_pool(x, 3)
    barrier.wait()
    barrier.wait()
for _ in range(10):
    threading.Thread(target=work).start()
barrier.wait()
print(count() - before - 10)
barrier.wait()
"""
    assert output_of(program, "8") == "1"
