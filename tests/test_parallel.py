import time

import pytest

from cresceptron._support.threads import in_parallel


@pytest.mark.parametrize("chunk", [1, 3, 50])
def test_results_come_in_order_also_from_nested_work(chunk):
    def work(number):
        time.sleep(0.002 * (number % 3))
        return sum(in_parallel(abs, range(number)))

    assert list(in_parallel(work, range(20), chunk=chunk)) == [sum(range(n)) for n in range(20)]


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
