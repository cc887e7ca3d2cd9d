"""Review's page and menu commands."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from photoclust.gui import wording
from photoclust.gui.review.editing import Step
from photoclust.gui.review.group_commands import GroupCommands
from photoclust.gui.review.page import ReviewPage
from photoclust.gui.widgets.dialogs import message
from photoclust.gui.window import MainWindow
from photoclust.library.review.amending import Amendment
from photoclust.library.review.exchanging import Imported

TABLES = "CSV files (*.csv *.CSV *.tsv *.txt);;All files (*)"


def add_to(window: MainWindow) -> None:
    page, commands = window.find_page(ReviewPage), window.workspace.commands
    GroupCommands(window, page.editor)
    menu = commands.menus["File"]
    quit_section = menu.actions()[-2]
    for text, run in ("Impor&t Verdicts…", _import), ("Export &Verdicts…", _export):
        action = commands.add("File", text, partial(run, page))
        menu.insertAction(quit_section, action)


def _export(page: ReviewPage) -> None:
    workspace, proposed = page.workspace, str(Path.home() / "verdicts.csv")
    if path := QFileDialog.getSaveFileName(page, "Export Verdicts", proposed, TABLES)[0]:
        workspace.jobs.start(
            lambda: workspace.library.review.export_verdicts(path, overwrite=True),
            lambda n: workspace.notice_requested.emit(f"Exported {wording.count(n, 'verdict')}"),
        )


def _import(page: ReviewPage) -> None:
    workspace = page.workspace

    def work() -> Amendment:
        result = workspace.library.review.import_verdicts(path)
        workspace.jobs.post(lambda: report(result))
        return result.change

    def report(result: Imported) -> None:
        page.start_over()
        if not result.left_out:
            workspace.notice_requested.emit(result.summary)
            return
        lines = [wording.printable(f"Line {line}: {reason}") for line, reason in result.left_out]
        box = message(workspace.window, result.summary, f"{lines[0]}.")
        box.setDetailedText("\n".join(lines) if len(lines) > 1 else "")
        box.open()

    if path := QFileDialog.getOpenFileName(page, "Import Verdicts", "", TABLES)[0]:
        page.editor.do(Step("the import", work))
