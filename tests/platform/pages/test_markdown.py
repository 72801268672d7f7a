import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hegemon.lib import markdown

from .reading import Html

HOSTILE_LINKS = [
    "[x](javascript:alert(1))",
    "[x](JaVaScRiPt:alert(1))",
    "[x](&#106;avascript:alert(1))",
    "[x](< javascript:alert(1)>)",
    "<javascript:alert(1)>",
    "[x][ref]\n\n[ref]: vbscript:alert(1)",
    "[x](data:text/html,hello)",
    "![x](data:image/png;base64,AAAA)",
    "[x](file:///etc/passwd)",
]


def test_raw_html_stays_text():
    source = '<script>alert(1)</script> <img src=x onerror="alert(1)">'
    page = Html(markdown.render(source))
    assert (page.tags, page.text) == ({"p"}, source)


@pytest.mark.parametrize("source", HOSTILE_LINKS)
def test_a_link_that_is_not_to_the_web_stays_text(source):
    assert Html(markdown.render(source)).tags == {"p"}


def test_links_to_the_web_to_mail_and_within_the_site_work():
    page = Html(markdown.render("[a](https://example.org) [b](mailto:a@example.org) [c](/rules/)"))
    assert page.links == ["https://example.org", "mailto:a@example.org", "/rules/"]
    assert page.values_of("rel") == ["nofollow noopener"] * 2


def test_an_image_becomes_a_link_unless_it_is_in_one():
    page = Html(markdown.render("![map](https://example.org/map.png) [![badge](/b.svg)](/rules/)"))
    assert page.links == ["https://example.org/map.png", "/rules/"]
    assert (page.tags, page.text) == ({"p", "a"}, "map badge")


def test_a_users_headings_come_below_the_pages_title_and_cannot_take_its_ids():
    page = Html(markdown.render("# Main\n## Prizes\n## Prizes\n[up](#main)"))
    assert [tag for tag, _ in page.elements][:3] == ["h2", "h3", "h3"]
    assert page.values_of("id") == ["section-main", "section-prizes", "section-prizes-1"]
    assert page.links == ["#section-main"]


def test_a_table_is_aligned_without_inline_styles():
    page = Html(markdown.render("| a | b |\n|--:|:-:|\n| 1 | 2 |"))
    assert page.values_of("style") == []
    assert page.values_of("class")[-2:] == ["align-right", "align-center"]


@pytest.mark.parametrize("language", ["python", "unknown", '"><b>'])
def test_code_stays_text(language):
    page = Html(markdown.render(f"```{language}\nif a <b and '</pre>': pass\n```"))
    assert page.text == "if a <b and '</pre>': pass"
    assert ("span" in page.tags) == (language == "python")


PIECES = [*HOSTILE_LINKS, *"[]()!<>`*#|\"'\\&\n\t \0", "```", "|-:|\n", "<b onclick=x>", "](/a)"]


@settings(max_examples=60)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_no_text_gives_anything_that_runs_or_loads(source):
    page = Html(markdown.render(source))
    names = {name for _, attributes in page.elements for name in attributes}
    assert names <= {"href", "rel", "title", "id", "class", "tabindex", "role", "aria-label"}
    assert not page.tags & {"script", "img", "b"}
    assert not [link for link in page.links if link.lower().startswith(("java", "data", "vb"))]
