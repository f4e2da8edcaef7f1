"""Run checked settings: fit, write the folder and tell the user."""

from collections.abc import Iterator
from contextlib import contextmanager

from sklearn.pipeline import Pipeline

from uscboost.bench.cache import Cache
from uscboost.bench.folder import check_destination
from uscboost.bench.results import Results
from uscboost.bench.reuse import joined
from uscboost.bench.runner import run_study
from uscboost.bench.training import Training
from uscboost.cli import terminal
from uscboost.cli.progress import progress
from uscboost.cli.sections import makers
from uscboost.cli.settings import RUNS, Settings, new_run_folder
from uscboost.report.build import ALWAYS_WRITTEN, write_results
from uscboost.saved_model import decide


def check_out(settings: Settings) -> None:
    check_destination(settings.out or RUNS, ALWAYS_WRITTEN if settings.out else [])


def execute(settings: Settings, config: str) -> tuple[Results, Pipeline | None]:
    """A goal on one table also gives the model to use."""
    with _saying_what_is_kept(settings):
        final = Training.on_all_rows(settings.study)
        results = fit(settings, final)
        results.run.update(settings.contents)
        model = decide(settings.study, results, final)
        out = settings.out or new_run_folder()
        written, finding = write_results(results, out, config, makers(results.run["sections"]))
    terminal.show_results(results, finding, written)
    if written != out:
        terminal.say(f"The complete results in {out} were left as they were.")
    return results, model


def fit(settings: Settings, final: Training | None = None) -> Results:
    cache = Cache(settings.cache, settings.study) if settings.cache else None
    last = settings.study.final_jobs() if final else []
    with progress(settings.study.size + len(last)) as advance:
        results = run_study(settings.study, settings.backend, cache, advance, final)
    if cached := results.timings["cached"].sum():
        terminal.say(f"{cached:,} of {len(results.folds):,} fits came from the cache.")
    return joined(results, settings.stored) if settings.stored else results


@contextmanager
def _saying_what_is_kept(settings: Settings) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        if settings.cache:
            error.add_note(f"Finished fits are kept in {settings.cache}: the same command resumes.")
        else:
            error.add_note("No fit was kept, since the cache is off.")
        raise
