import os

import pytest

from arena import child


def call(function, *arguments):
    return child.call(function, *arguments, memory_mib=100, seconds=1)


def test_the_result_or_the_error_comes_back_from_another_process():
    assert call(os.getppid) == os.getpid()
    with pytest.raises(ZeroDivisionError):
        call(divmod, 1, 0)


@pytest.mark.parametrize("work", [(bytearray, 200 * 2**20), (sum, range(2 * 10**9)), (os.abort,)])
def test_work_beyond_a_limit_is_stopped(work):
    with pytest.raises(child.TooCostly):
        call(*work)


def test_a_child_that_fails_by_itself_is_no_fault_of_the_input():
    with pytest.raises(ChildProcessError):
        call(os._exit, 3)
