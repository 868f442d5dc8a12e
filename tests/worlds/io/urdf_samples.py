"""Small URDF files."""

import math

CUBE = '<box size="1 1 1"/>'
LIMIT = '<limit lower="0.5" upper="2"/>'


def link(name, shape=CUBE, tag="collision", more=""):
    return f'<link name="{name}"><{tag}><geometry>{shape}</geometry>{more}</{tag}></link>\n'


def joint(name, parent, child, kind="fixed", more=""):
    ends = f'<parent link="{parent}"/><child link="{child}"/>'
    return f'<joint name="{name}" type="{kind}">{ends}{more}</joint>\n'


def robot(*elements):
    return f'<?xml version="1.0"?>\n<robot name="r">\n{"".join(elements)}</robot>\n'


def mesh(name, more=""):
    return robot(link("base", f'<mesh filename="{name}" {more}/>'))


ARM = robot(
    link("base"),
    link("arm", more='<origin xyz="2 0 0"/>'),
    link("slide"),
    link("twin"),
    joint("elbow", "base", "arm", "continuous", '<origin xyz="0 0 3"/><axis xyz="0 0 2"/>'),
    joint("rail", "base", "slide", "prismatic", f'<origin rpy="0 0 {math.pi / 2}"/>{LIMIT}'),
    joint("copy", "base", "twin", "prismatic", '<mimic joint="rail" multiplier="-2" offset="1"/>'),
)
