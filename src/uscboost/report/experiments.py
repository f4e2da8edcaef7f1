"""The sections that a run earns by what it sweeps, each also written as a page of its own."""

from pathlib import Path

from uscboost.analysis import sweeps
from uscboost.analysis.readings import Readings
from uscboost.analysis.scores import Scores, originals
from uscboost.bench.results import Results
from uscboost.report.document import Section
from uscboost.report.field import field_section
from uscboost.report.published import published_section
from uscboost.report.readings import readings_finding, readings_section
from uscboost.report.sweeps import cost_section, noise_section, sampling_section, variants_section


def experiment_sections(results: Results, folder: Path) -> tuple[dict[str, Section], list[str]]:
    """The sections by their pages' names, and what they add to the finding."""
    sections, finding = {}, []
    if readings := Readings.of(results):
        sections["readings"] = readings_section(readings, folder)
        finding.append(readings_finding(readings))
    elif len(sweeps.sampling_settings(results)) > 1:
        sections["sampling"] = sampling_section(results, folder)
    elif len(originals(results.algorithms)) < len(results.algorithms):
        sections["variants"] = variants_section(results)
    if sweeps.has_sizes(results):
        sections["cost"] = cost_section(results, folder)
    if sweeps.dataset_setting(results, "noise").notna().any():
        sections["noise"] = noise_section(results, folder)
    if results.run["experiment"] == "field" and Scores.main(results, "f1").complete().values.size:
        sections["field"] = field_section(results, folder)
    if results.run.get("published"):
        sections["published"] = published_section(results)
    return sections, finding
