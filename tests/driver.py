"""Works the window as a user would, by clicks and keys."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QDockWidget,
    QFileDialog,
    QLabel,
    QLineEdit,
    QSlider,
    QTabBar,
    QTableView,
    QToolBar,
    QWidget,
)

LEFT, CTRL = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier


class Driver:
    def __init__(self, qtbot, window):
        self.bot, self.window, self.engine = qtbot, window, window.engine
        self.failures = []
        self.news = []
        self.engine.said.connect(self.news.append)
        self.engine.failed.connect(lambda error: self.failures.append(str(error)))

    @property
    def review(self):
        return self.engine.review

    @property
    def table(self):
        return self.window.findChild(QTableView, "predictions_table")

    def settle(self):
        QApplication.processEvents()
        self.bot.waitUntil(lambda: not self.engine.runner.jobs, timeout=60_000)
        QApplication.processEvents()

    def open(self, path):
        self.window.session.open_path(str(path))
        self.settle()

    def change(self, change):
        self.engine.change(change)
        self.settle()

    def hold(self, review):
        self.engine.open(review)
        self.settle()

    def put(self, part):
        """Adds a dock, a bar or a central widget to an empty window."""
        if isinstance(part, QDockWidget):
            part.is_placed = True
            self.window.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, part)
        elif isinstance(part, QToolBar):
            self.window.addToolBar(part)
        else:
            self.window.setCentralWidget(part)
        self.settle()
        self.engine.changed.emit()
        self.settle()
        return part

    def dock(self, key):
        return self.window.findChild(QDockWidget, f"{key}_dock")

    def dialog(self):
        return [each for each in self.window.findChildren(QDialog) if each.isVisible()][-1]

    def widget(self, name, within=None):
        """The visible widget with this accessible name or caption, or a cell such as "(FN)"."""
        for each in (within or self.window).findChildren(QWidget):
            names = [each.accessibleName(), each.accessibleName().rpartition(" ")[2]]
            if isinstance(each, QAbstractButton):
                names.append(each.text().replace("&", ""))
            if each.isVisible() and name in (names if name.startswith("(") else names[::2]):
                return each
        raise LookupError(name)

    def click(self, name, within=None):
        self.bot.mouseClick(
            self.widget(name, within), LEFT, pos=self.widget(name, within).rect().center()
        )
        self.settle()

    def press(self, key, widget=None, modifier=Qt.KeyboardModifier.NoModifier):
        self.window.activateWindow()
        QApplication.processEvents()
        self.bot.keyClick(widget or self.window, key, modifier)
        self.settle()

    def choose(self, name, option, within=None):
        box = self.widget(name, within)
        box.showPopup()
        box.view().setCurrentIndex(box.model().index(box.findText(option), 0))
        self.bot.keyClick(box.view(), Qt.Key.Key_Return)
        self.settle()
        assert not box.isVisible() or box.currentText() == option

    def type(self, name, text, within=None, enter=True):
        field = self.widget(name, within)
        field.selectAll()
        self.bot.keyClicks(field, text)
        if enter:
            self.bot.keyClick(field, Qt.Key.Key_Return)
        self.settle()

    def menu(self, text, menu=None):
        if menu is not None:
            menu.aboutToShow.emit()
        actions = (menu or self.window.menuBar()).findChildren(QAction)
        next(action for action in actions if action.text().replace("&", "") == text).trigger()
        self.settle()

    def titles(self, bar="workspaces"):
        """Those of the tabs, or of the "pages" of the current one."""
        tabs = self.window.findChild(QTabBar, bar)
        return [tabs.tabText(n) for n in range(tabs.count())] if tabs.isVisible() else []

    def go_to(self, tab, page=None):
        for bar, title in (("workspaces", tab), ("pages", page)):
            if title is not None:
                tabs = self.window.findChild(QTabBar, bar)
                place = self.titles(bar).index(title)
                self.bot.mouseClick(tabs, LEFT, pos=tabs.tabRect(place).center())
                self.settle()

    def every_page(self):
        """Clicks through them all, and yields each one's tab and title."""
        for tab in self.titles():
            self.go_to(tab)
            for page in self.titles("pages") or [None]:
                self.go_to(None, page)
                yield tab, page

    def controls(self):
        """The names of those on show, but for the matrix's cells and the docks' menus."""
        kinds = (QAbstractButton, QComboBox, QLineEdit, QSlider, QTabBar)
        shown = [
            each for kind in kinds for each in self.window.findChildren(kind) if each.isVisible()
        ]
        names = [
            each.accessibleName() or each.text() for each in shown if not hasattr(each, "quadrant")
        ]
        return [name for name in names if not name.startswith("Menu of ")]

    @property
    def lead(self):
        label = self.window.findChild(QLabel, "lead")
        return label.text() if label.isVisible() else None

    def pick_file(self, path):
        dialog = self.dialog()
        assert isinstance(dialog, QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        self.settle()

    def click_row(self, view, row):
        index = view.model().index(row, 0)
        view.scrollTo(index)
        self.bot.mouseClick(view.viewport(), LEFT, pos=view.visualRect(index).center())
        self.settle()

    def drag(self, key, *points, plot=0):
        """Press at the first point, in the plot's own units, and release at the last."""
        canvas = self.dock(key).plots[plot].canvas
        pixels = [canvas.pixel_at(*point) for point in points]
        self.bot.mousePress(canvas.viewport(), LEFT, pos=pixels[0])
        for pixel in pixels[1:]:
            self.bot.mouseMove(canvas.viewport(), pixel)
        self.bot.mouseRelease(canvas.viewport(), LEFT, pos=pixels[-1])
        self.settle()

    def column(self, name, view=None):
        model = (view or self.table).model()
        names = [model.headerData(n, Qt.Orientation.Horizontal) for n in range(model.columnCount())]
        return [model.index(row, names.index(name)).data() for row in range(model.rowCount())]

    def metric(self, label):
        grid = self.dock("metrics").panel.grids[0]
        return next(row[1] for row in grid.rows if row[0].text == label)

    def count(self, cell):
        return int(self.widget(cell).quadrant.count.replace(",", ""))

    def bookmark(self, title):
        self.window.notes.add_bookmark()
        dialog = self.dialog()
        self.widget("Title", dialog).setText(title)
        self.bot.mouseClick(self.widget("OK", dialog), LEFT)

    def begin_note(self, row, text):
        """Leaves the dialog open, and waits for no job."""
        self.table.selectRow(row)
        self.window.table.add_note()
        self.bot.keyClicks(self.widget("Note", self.dialog()), text)
        return self.dialog()

    def note(self, row, text):
        self.bot.mouseClick(self.widget("OK", self.begin_note(row, text)), LEFT)

    def save_as(self, path):
        self.menu("Save Review As…")
        self.pick_file(path)

    def give_role(self, column, role):
        view = self.widget("Columns and their roles", self.dialog())
        model = view.model()
        names = [model.headerData(n, Qt.Orientation.Horizontal) for n in range(model.columnCount())]
        index = model.index(0, names.index(column))
        view.scrollTo(index)
        self.bot.mouseClick(view.viewport(), LEFT, pos=view.visualRect(index).center())
        action = next(each for each in view.menu.actions() if each.text() == role)
        self.bot.mouseClick(view.menu, LEFT, pos=view.menu.actionGeometry(action).center())
        self.settle()

    def show_rare_controls(self, key):
        self.menu("More Controls", self.dock(key).menu)

    def has(self, name):
        try:
            return bool(self.widget(name))
        except LookupError:
            return False
