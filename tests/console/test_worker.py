import threading

from cresceptron._support.errors import CresceptronError


def endless(started):
    def work(progress):
        started.set()
        while True:
            progress(0, 1, "Waiting")

    return work


def test_work_runs_off_the_gui_thread_and_is_delivered_on_it(session, settle):
    threads = []
    session.worker.submit(
        lambda _: threading.current_thread(), lambda ran: threads.extend([ran, threading.current_thread()])
    )
    settle()
    assert threads[0] is not threading.main_thread() and threads[1] is threading.main_thread()


def test_a_newer_request_replaces_a_stale_one(session, settle):
    started, results = threading.Event(), []
    session.worker.submit(endless(started), results.append, key="look")
    started.wait()
    for number in range(3):
        session.worker.submit(lambda _, number=number: number, results.append, key="look")
    settle()
    assert results == [2]


def test_during_a_drag_the_running_request_still_delivers(session, settle):
    results = []
    for number in range(4):
        session.worker.submit(lambda _, number=number: number, results.append, key="drag", finish=True)
    settle()
    assert results == [0, 3]


def test_background_work_gives_way(session, settle):
    order = []
    for name in ("first", "background", "urgent"):
        session.worker.submit(lambda _, name=name: name, order.append, background=name == "background")
    settle()
    assert order == ["first", "urgent", "background"]


def test_an_error_is_a_plain_message_and_work_carries_on(session, settle):
    def fail(_):
        raise CresceptronError("the outline is too small")

    results = []
    session.worker.submit(fail, results.append)
    session.worker.submit(lambda _: "next", results.append)
    settle()
    assert results == ["next"]
    assert session.message.error and session.message.text == "the outline is too small"


def test_a_cancelled_change_leaves_the_project_as_it_was(session, settle):
    started, before = threading.Event(), session.state

    def edit(project, progress):
        project.state = None
        endless(started)(progress)

    session.change("Regrow", edit)
    started.wait()
    session.worker.cancel()
    settle()
    assert session.state is before and not session.history.past


def test_undo_pressed_during_a_change_undoes_that_change(session, settle):
    before = session.state
    session.change("Regrow", lambda project, _: project.configure(vigilance=0.77))
    session.undo()
    settle()
    assert session.state is before
    session.redo()
    assert session.state.settings.vigilance == 0.77


def test_a_job_that_yields_makes_way_and_then_starts_again(session, settle):
    worker, started, order = session.worker, threading.Event(), []

    def prepare(progress):
        started.set()
        while not order:
            progress(0, 1, "")

    worker.submit(prepare, lambda _: order.append("prepared"), background=True, yields=True)
    assert started.wait(10)
    worker.submit(lambda _: None, lambda _: order.append("learned"))
    settle()
    assert order == ["learned", "prepared"]
