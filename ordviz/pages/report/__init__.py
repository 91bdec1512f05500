"""`report`: a comparison as one HTML page, in plain sentences."""

from collections.abc import Hashable, Sequence
from os import PathLike
from pathlib import Path

from ordviz.errors import DataError
from ordviz.models.battery.model import Battery
from ordviz.models.comparison.model import Comparison
from ordviz.pages.html import page_path, write_page
from ordviz.pages.report.page import report_page

__all__ = ["report", "report_page"]


def report(
    comparison: Comparison | Battery,
    path: str | PathLike[str],
    *,
    pair: Sequence[Hashable] | None = None,
    reference: Hashable = None,
    title: str | None = None,
    subtitle: str = "",
) -> Path:
    """Write a comparison as one HTML file that needs no network and no script.

    It leads with what the answers show, then gives the strict verdict, whether a skew could
    reverse the means, and the caveats that apply. It names the file, sheet and weights that the
    comparison was made from. It holds counts, never individual rows.

    Parameters
    ----------
    comparison : Comparison or Battery
        A battery's report leads with its highest and lowest items, and its clear gaps.
    path : str or path
        The file to write, ending in ``.html``.
    pair : two groups, optional
        The groups to set out in full; by default the two largest.
    reference : group, optional
        The group that all others are listed against; by default the second of the pair.
    title, subtitle : str, optional
        The title is by default the names of the answer and group columns, and the subtitle the
        question's full wording, where the file gives it.

    Examples
    --------
    >>> import ordviz as ov, tempfile
    >>> c = ov.compare(ov.dataset("immigration"), "policy", "country")
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     written = ov.report(c, f"{folder}/policy.html", pair=["Canada", "Japan"])
    ...     page = written.read_text(encoding="utf-8")
    >>> "Canada tends to give higher answers than Japan" in page
    True
    """
    # The survey's own path is the likeliest slip, and it would be overwritten.
    if page_path(path).suffix.lower() not in (".html", ".htm"):
        raise DataError(f"A report is a web page, so its name must end in .html: {str(path)!r}.")
    page = report_page(comparison, pair=pair, reference=reference, title=title, subtitle=subtitle)
    return write_page(path, page)
