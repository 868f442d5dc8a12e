from planners import save_result
from tests.browser import launched, visiting
from tests.rooms import crossing, hall, solved


def test_a_browser_without_webgl_is_told_so_and_still_has_the_plots(tmp_path):
    save_result(solved(crossing(hall())), tmp_path)
    with (
        launched("--disable-3d-apis") as browser,
        visiting(browser, (tmp_path / "report.html").as_uri()) as page,
    ):
        page.locator("#timeline").fill("3")
        assert "no WebGL" in page.inner_text("#picked")
        assert page.locator(".plot output").nth(2).inner_text() == "1.20 m/s"
