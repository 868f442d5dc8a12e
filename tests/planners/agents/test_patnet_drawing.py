from itertools import combinations
from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st

from planners.agents.patnets import END, Arc, Diagram

SVG = "{http://www.w3.org/2000/svg}"
MARKUP = '<b a="1">&\\'


@st.composite
def diagrams(draw):
    states = tuple(f"state {'x' * 4 * n}".strip() for n in range(draw(st.integers(1, 7))))
    labels = st.sampled_from(["", "seen", "goal.distance < 2 and not seen, after 3 s, p = 0.25"])
    arcs = st.builds(Arc, st.sampled_from(states), st.sampled_from((*states, END)), labels)
    return Diagram("Net", states, tuple(draw(st.lists(arcs, max_size=12))), ("late",))


def text_box(text):
    """In a monospaced font of 12 px, whose letters are 0.6 of that wide."""
    x, y, width = float(text.get("x")), float(text.get("y")), 7.2 * len(text.text or "")
    x -= width / 2 * (text.get("text-anchor") == "middle")
    return x, y - 10, x + width, y + 3


@given(diagrams())
def test_every_state_is_drawn_and_no_text_covers_another_or_leaves_the_picture(diagram):
    root = ElementTree.fromstring(diagram.svg())
    assert tuple(g.get("data-state") for g in root.iter(f"{SVG}g")) == diagram.states
    left, top, width, height = map(float, root.get("viewBox").split())
    boxes = [text_box(text) for text in root.iter(f"{SVG}text") if text.text]
    for x0, y0, x1, y1 in boxes:
        assert left <= x0 and x1 <= left + width and top <= y0 and y1 <= top + height
    for a, b in combinations(boxes, 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]
    seen = sum(text.text == "seen" for text in root.iter(f"{SVG}text"))
    assert seen == sum(arc.label == "seen" for arc in diagram.arcs)


def test_names_stay_text():
    diagram = Diagram(MARKUP, (MARKUP, "b\x01"), (Arc(MARKUP, END, MARKUP),), (MARKUP,))
    root = ElementTree.fromstring(diagram.svg())
    assert [text.text for text in root.iter(f"{SVG}text")].count(MARKUP) == 2
    assert root.find(f"{SVG}g").get("data-state") == root.find(f"{SVG}title").text == MARKUP
    assert r'  s0 -> end [label="<b a=\"1\">&amp;\\"];' in diagram.dot().splitlines()
