from partwhole.methods import clock


def test_shared_work_is_charged_in_full_to_each_run(monkeypatch):
    monkeypatch.setattr(clock, "cpu_seconds", iter([0, 1, 3, 3, 7, 15]).__next__)
    timer = clock.Clock()
    with timer.running():
        with timer.only("a", "b"):
            pass  # 2 seconds
        with timer.only("b"):
            pass  # 4 seconds
    assert [timer.seconds(run) for run in "abc"] == [11, 15, 9]
