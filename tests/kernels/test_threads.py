import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from threadpoolctl import threadpool_info

from dimwidgets.kernels.threads import over_blocks, serial_blas


@pytest.mark.parametrize("n_jobs", [None, 1, 2, 7, -1])
def test_blocks_cover_the_range_in_order(n_jobs):
    assert over_blocks(lambda *block: block, 10, 4, n_jobs=n_jobs) == [(0, 4), (4, 8), (8, 10)]


def test_an_error_in_one_block_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        over_blocks(lambda start, stop: 1 / (start - 50), 100, 1)


def blas_pools():
    """Without the BLAS that faiss brings for itself when another test imports PaCMAP."""
    for thread in threading.enumerate():  # an earlier test's view may still be scoring, under its own limit
        if thread.name == "dimwidgets-view":
            thread.join(60)
    pools = threadpool_info()
    return [pool for pool in pools if pool["user_api"] == "blas" and "faiss" not in pool["filepath"]]


def test_overlapping_blas_limits_end_with_the_last():
    def threads():
        return [pool["num_threads"] for pool in blas_pools()]

    before = threads()
    first, second = serial_blas(), serial_blas()
    first.__enter__()
    second.__enter__()
    first.__exit__(None, None, None)
    assert 1 in threads()
    second.__exit__(None, None, None)
    assert threads() == before


def blas_threads_inside():
    with serial_blas():
        return {pool["num_threads"] for pool in blas_pools()}


def test_a_worker_can_limit_blas_after_the_main_thread_has():
    assert blas_threads_inside() == {1}
    with ThreadPoolExecutor(1) as worker:
        assert worker.submit(blas_threads_inside).result() == {1}
        assert blas_threads_inside() == {1}
