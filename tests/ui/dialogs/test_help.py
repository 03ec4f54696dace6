import pytest


@pytest.mark.parametrize(
    "words",
    ["GNU LESSER GENERAL PUBLIC LICENSE", "PYTHON SOFTWARE FOUNDATION LICENSE", "NumPy Developers"],
)
def test_about_leads_to_the_licences(app, words):
    app.menu("About")
    app.click("Licences", app.dialog())
    assert words in app.widget("Licences", app.dialog()).toPlainText()
