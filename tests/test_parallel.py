import time
from threading import Event, current_thread

import pytest

from cresceptron._support.threads import in_parallel, meanwhile


@pytest.mark.parametrize("chunk", [1, 3, 50])
def test_results_come_in_order_and_work_may_nest(chunk):
    def row(n):
        return sum(in_parallel(lambda k: n * k, range(10)))

    assert list(in_parallel(row, range(20), chunk=chunk)) == [45 * n for n in range(20)]


def test_the_first_error_is_raised_though_a_later_one_happens_sooner():
    later_failed = Event()

    def work(n):
        if n == 0:
            later_failed.wait(5)
        later_failed.set()
        raise ValueError(n)

    with pytest.raises(ValueError, match="0"):
        list(in_parallel(work, range(4)))


def test_waiting_for_other_work_can_be_cancelled():
    started, release, caller = Event(), Event(), current_thread()

    def cancel(*_):
        assert current_thread() is caller
        raise KeyboardInterrupt

    result = meanwhile(lambda: started.set() or release.wait(10))
    assert started.wait(10)
    with pytest.raises(KeyboardInterrupt):
        result(cancel, "Waiting")
    release.set()
    assert result(lambda *_: None, "Waiting") is True


def test_an_error_waits_for_its_turn():
    results = in_parallel(lambda number: 6 // number, [3, 2, 0, 1])
    assert [next(results), next(results)] == [2, 3]
    with pytest.raises(ZeroDivisionError):
        next(results)


def test_no_more_work_is_begun_once_progress_cancels():
    begun = []

    def work(number):
        begun.append(number)
        time.sleep(0.005)

    def cancel(done, *_):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        list(in_parallel(work, range(1000), cancel))
    list(in_parallel(time.sleep, [0.02] * 4))
    count = len(begun)
    time.sleep(0.03)
    assert len(begun) == count < 1000
