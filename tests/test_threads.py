from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Event

import pytest
from threadpoolctl import threadpool_info

from cresceptron._support.threads import single_threaded_blas
from scenes import toy


def blas_threads():
    return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}


@pytest.fixture(autouse=True)
def _a_host_with_several_blas_threads():
    if blas_threads() <= {1}:
        pytest.skip("this BLAS has no threads to limit")


def test_the_limit_is_lifted_though_the_first_thread_to_come_is_not_the_last_to_go():
    before, second_came, first_left = blas_threads(), Event(), Event()

    def second():
        with single_threaded_blas():
            second_came.set()
            first_left.wait()

    with ThreadPoolExecutor(1) as pool:
        with single_threaded_blas():
            pool.submit(second)
            second_came.wait()
            inside = blas_threads()
        first_left.set()
    assert (inside, blas_threads()) == ({1}, before)


def test_two_threads_that_recognize_leave_the_hosts_blas_as_it_was(toys):
    before, together = blas_threads(), Barrier(2)

    def look(seed):
        together.wait()
        return toys.recognize(toy(seed)[0])[0].label

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(look, (0, 1))) == ["ant", "bee"]
    assert blas_threads() == before
