"""What an empty library shows."""

from photoclust.gui.pages.base import Page
from photoclust.gui.widgets.buttons import push_button
from photoclust.gui.widgets.dropzone import drop_zone
from photoclust.gui.widgets.labels import Glyph
from photoclust.gui.workspace import Workspace


class WelcomePage(Page):
    title = "Welcome"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        add_folder = workspace.commands.named["add folder"]
        self.button = push_button("Open Folder…", add_folder.trigger, primary=True)
        self.button.setAutoDefault(True)
        self.setFocusProxy(self.button)
        self.setLayout(
            drop_zone(
                Glyph(104),
                "Drop a folder of photos here",
                "photoclust finds the duplicates, gathers shots of the same scene, "
                "and looks for anything you draw a box around.",
                "Your photos stay on this computer, and scanning never changes them.",
                self.button,
            )
        )
