import json

from PySide6.QtCore import Qt


def test_the_report_keeps_its_conclusion_and_leaves_out_what_is_unticked(opened, tmp_path):
    app = opened
    app.menu("Write a Report…")
    app.bot.keyClicks(app.widget("Conclusion", app.dialog()), "Ship <b> now")
    sections = app.widget("Sections", app.dialog())
    sections.setCurrentItem(sections.findItems("Curves", Qt.MatchFlag.MatchExactly)[0])
    app.bot.keyClick(sections, Qt.Key.Key_Space)
    app.click("Save as Web Page…", app.dialog())
    app.pick_file(tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text()
    assert "Ship &lt;b&gt; now" in page and "ROC curve<" not in page
    app.save_as(tmp_path / "r.modelacc")
    assert "Ship <b> now" in json.loads((tmp_path / "r.modelacc").read_text())["settings"].values()
