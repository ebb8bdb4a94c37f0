from threading import Event, current_thread

import pytest

from cresceptron._support.threads import in_parallel, meanwhile


@pytest.mark.parametrize("chunk", [1, 3])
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
