from tests.browser import browser, open_page, page  # noqa: F401
