"""The shared browser checks notice what they are meant to."""

import pytest

from tests.browser import assert_accessible, assert_fits_a_phone

from .games import played

pytestmark = pytest.mark.services


def test_a_breach_of_the_offline_pages_policy_is_blocked_and_recorded(page, offline):
    page.goto(offline(played()))
    with page.expect_console_message(lambda message: message.text.startswith("CSP violation")):
        page.evaluate(
            """() => document.body.append(
              Object.assign(document.createElement("script"), { text: "window.ran = true" }))"""
        )
    assert page.evaluate("window.ran") is None
    assert any("CSP violation: script-src" in problem for problem in page.problems)
    page.problems.clear()


def test_a_nameless_button_and_a_wide_page_fail(page):
    page.set_content('<button></button><div style="width: 400px">wide</div>')
    with pytest.raises(AssertionError, match="button-name"):
        assert_accessible(page)
    with pytest.raises(AssertionError, match="408 px wide"):
        assert_fits_a_phone(page)
