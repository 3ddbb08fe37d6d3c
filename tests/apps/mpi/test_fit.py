"""A fit across ranks is the plain program's."""


def test_a_fit_gives_the_same_files(mpi, volery):
    volery.text("run", "--set=model=couzin", "--count", 8, "--steps", 40, "--tracks", "t.csv")
    words = ["fit", volery.folder / "t.csv", "--model", "couzin", "--free", "speed.max=2:4", "--flights", 500,
             "--threads", 1, "-o", "fit"]
    assert mpi.report(3, *words) == mpi.report(0, *words)
    for name in "fit/fit.json", "fit/scene.json", "fit/report.html":
        assert mpi.files(3)[name] == mpi.files(0)[name]
