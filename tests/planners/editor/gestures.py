"""What a user does on the editor's page."""

import tomllib

from tests.browser import on_screen


def settle(page):
    page.wait_for_selector("body[aria-busy=false]")


def put(page, tool, *point):
    page.click(f"#tools [value={tool}]")
    page.mouse.click(*on_screen(page, *point))
    settle(page)


def drag(page, start, end):
    page.mouse.move(*on_screen(page, *start))
    page.mouse.down()
    page.mouse.move(*on_screen(page, *end), steps=3)
    page.mouse.up()
    settle(page)


def enter(page, field, value):
    page.fill(f"[id='{field}']", value)
    page.keyboard.press("Enter")
    settle(page)


def saved(page, task):
    page.click("#save")
    page.get_by_text("Saved task.toml").wait_for()
    return tomllib.loads(task.read_text())
