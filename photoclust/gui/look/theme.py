"""The light and dark palettes, and the style sheet made from them."""

from importlib.resources import files
from string import Template

from PySide6.QtCore import QDir, QObject, Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QPalette
from PySide6.QtWidgets import QApplication

SCHEMES = {
    "system": Qt.ColorScheme.Unknown,
    "light": Qt.ColorScheme.Light,
    "dark": Qt.ColorScheme.Dark,
}
# What a Linux desktop with no font setting ends up with, and narrower faces to use instead.
BARE_FONT = "DejaVu Sans"
BETTER_FONTS = ["Inter", "Noto Sans", "Cantarell", "Ubuntu", BARE_FONT]
BODY_POINTS = 10


_SHADES: list[tuple[QColor, str, str]] = []


def _themed(light: str, dark: str) -> QColor:
    """A colour that changes in place with the theme, so painters and icons can hold on to it."""
    _SHADES.append((colour := QColor(light), light, dark))
    return colour


# The greys are neutral, so that they do not tint the photos.
CANVAS = _themed("#ffffff", "#1a1a1c")
PANEL = _themed("#f4f4f6", "#232326")
RAISED = _themed("#ffffff", "#2f2f33")
STAGE = _themed("#e9e9ec", "#0f0f10")
HOVER = _themed("#e9e9ed", "#37373c")
LINE = _themed("#dedee3", "#3a3a3f")
RIM = _themed("#dedee3", "#4c4c53")  # of a button, which may lie on a card of its own colour
EDGE = _themed("#26000000", "#1fffffff")  # of a picture, which may be as pale or dark as its page
TEXT = _themed("#1c1c1f", "#ededf0")
MUTED = _themed("#66666f", "#a0a0a9")
FAINT = _themed("#b0b0b8", "#626269")
ACCENT = _themed("#2563eb", "#6ba1ff")
ACCENT_FILL = _themed("#2563eb", "#3470ee")
ACCENT_PRESSED = _themed("#1d51c6", "#4a81f2")
ACCENT_WASH = _themed("#e0e9fc", "#263551")
GOOD = _themed("#14713d", "#6fd99c")
GOOD_WASH = _themed("#d8f1e1", "#1e3d2c")
WARNING = _themed("#8f5200", "#f3bd63")
WARNING_WASH = _themed("#fbebce", "#453619")
# These lie on top of photos, and so are the same in both themes.
WHITE = QColor("#ffffff")
SCRIM = QColor("#b8141416")
SHADE = QColor("#70000000")
HEART = QColor("#ff6b81")
MARKER = QColor("#ffd23f")

_COLOURS = {name: value for name, value in globals().items() if isinstance(value, QColor)}
_ROLES = {
    QPalette.ColorRole.Window: CANVAS,
    QPalette.ColorRole.Base: CANVAS,
    QPalette.ColorRole.AlternateBase: PANEL,
    QPalette.ColorRole.Button: RAISED,
    QPalette.ColorRole.WindowText: TEXT,
    QPalette.ColorRole.Text: TEXT,
    QPalette.ColorRole.ButtonText: TEXT,
    QPalette.ColorRole.PlaceholderText: MUTED,
    QPalette.ColorRole.Highlight: ACCENT_FILL,
    QPalette.ColorRole.Accent: ACCENT_FILL,
    QPalette.ColorRole.HighlightedText: WHITE,
    QPalette.ColorRole.Link: ACCENT,
}


class Theme(QObject):
    """Dresses the application, and follows the system until told otherwise."""

    def __init__(self, choice: str, parent: QObject) -> None:
        super().__init__(parent)
        if QFontInfo(QApplication.font()).family() == BARE_FONT:
            QApplication.setFont(QFont(BETTER_FONTS, BODY_POINTS))
        QApplication.setStyle("Fusion")
        QDir.setSearchPaths("look", [str(files(__package__))])  # for the style sheet's pictures
        self.choose(choice)
        QApplication.styleHints().colorSchemeChanged.connect(self._apply)

    def choose(self, choice: str) -> None:
        self.choice = choice if choice in SCHEMES else "system"
        QApplication.styleHints().setColorScheme(SCHEMES[self.choice])
        self._apply()

    def _apply(self) -> None:
        system = QApplication.styleHints().colorScheme()
        scheme = system if self.choice == "system" else SCHEMES[self.choice]
        for colour, light, dark in _SHADES:
            colour.setRgba(QColor(dark if scheme == Qt.ColorScheme.Dark else light).rgba())
        palette = QPalette(RAISED, CANVAS)
        for role, colour in _ROLES.items():
            palette.setColor(role, colour)
            if colour is TEXT:
                palette.setColor(QPalette.ColorGroup.Disabled, role, FAINT)
        QApplication.setPalette(palette)
        sheet = Template((files(__package__) / "style.qss").read_text("utf-8"))
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.setStyleSheet(sheet.substitute({name: c.name() for name, c in _COLOURS.items()}))


def font(scale: float = 1.0, *, strong: bool = False) -> QFont:
    """The application's font, so that every size follows the system's text size."""
    result = QApplication.font()
    result.setPointSizeF(result.pointSizeF() * scale)
    result.setWeight(QFont.Weight.DemiBold if strong else QFont.Weight.Normal)
    return result
