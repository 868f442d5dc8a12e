"""STEP files written from ISO 10303-42 and -214: boxes, cylinders, and assemblies of them."""

import re

from tests.worlds.io.samples import CORNERS, QUADS

PER_METRE = {"m": 1.0, "mm": 1000.0, "in": 1 / 0.0254, None: 1000.0}


class Design:
    """Lengths are given in metres, and written in `unit`. A product is (definition, shape)."""

    def __init__(self, unit="mm"):
        self.records, self.scale = [], PER_METRE[unit]
        prefix = "$" if unit == "m" else ".MILLI."
        length = self.add(f"(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT({prefix},.METRE.))")
        if unit == "in":
            inch = self.add(f"LENGTH_MEASURE_WITH_UNIT(LENGTH_MEASURE(25.4),{length})")
            powers = self.add("DIMENSIONAL_EXPONENTS(1.,0.,0.,0.,0.,0.,0.)")
            length = self.add(
                f"( CONVERSION_BASED_UNIT ( 'INCH', {inch} ) LENGTH_UNIT ( ) NAMED_UNIT({powers}) )"
            )
        angle = self.add("(NAMED_UNIT(*)PLANE_ANGLE_UNIT()SI_UNIT($,.RADIAN.))")
        self.space = self.add(
            "(GEOMETRIC_REPRESENTATION_CONTEXT(3)GLOBAL_UNIT_ASSIGNED_CONTEXT("
            f"({f'{length},' if unit else ''}{angle}))REPRESENTATION_CONTEXT('',''))"
        )
        self.application = self.add("APPLICATION_CONTEXT('automotive design')")
        self.origin = self.axes()

    def text(self):
        data = "".join(f"#{n}={record};\n" for n, record in enumerate(self.records, 1))
        return (
            "ISO-10303-21;\nHEADER;\nFILE_DESCRIPTION((''),'2;1');\n"
            "FILE_NAME('','',(''),(''),'','','');\nFILE_SCHEMA(('AUTOMOTIVE_DESIGN'));\n"
            f"ENDSEC;\nDATA;\n{data}ENDSEC;\nEND-ISO-10303-21;\n"
        )

    def add(self, record):
        self.records.append(record)
        return f"#{len(self.records)}"

    def last(self, kind):
        """The index in `records` of the last entity of a kind."""
        return max(n for n, record in enumerate(self.records) if re.match(rf"{kind}\(", record))

    def vector(self, kind, values, scale=1.0):
        return self.add(f"{kind}('',({','.join(f'{v * scale:.9f}' for v in values)}))")

    def point(self, at):
        return self.vector("CARTESIAN_POINT", at, self.scale)

    def axes(self, at=(0, 0, 0), z=(0, 0, 1), x=(1, 0, 0)):
        z, x = self.vector("DIRECTION", z), self.vector("DIRECTION", x)
        return self.add(f"AXIS2_PLACEMENT_3D('',{self.point(at)},{z},{x})")

    def face(self, surface, loops, outward=".T."):
        bounds = [self.add(f"EDGE_LOOP('',({','.join(loop)}))") for loop in loops]
        bounds = [self.add(f"FACE_BOUND('',{loop},.T.)") for loop in bounds]
        return self.add(f"ADVANCED_FACE('',({','.join(bounds)}),{self.add(surface)},{outward})")

    def along(self, edge, forward):
        return self.add(f"ORIENTED_EDGE('',*,*,{edge},{'.T.' if forward else '.F.'})")

    def solid(self, faces):
        shell = self.add(f"CLOSED_SHELL('',({','.join(faces)}))")
        return self.add(f"MANIFOLD_SOLID_BREP('',{shell})")

    def box(self, size=(1, 2, 3)):
        corners = CORNERS / (1, 2, 3) * size
        vertices = [self.add(f"VERTEX_POINT('',{self.point(corner)})") for corner in corners]
        edges, faces = {}, []
        for quad in QUADS.tolist():
            sides = list(zip(quad, quad[1:] + quad[:1], strict=True))
            for a, b in (side for side in map(sorted, sides) if tuple(side) not in edges):
                way = self.add(f"VECTOR('',{self.vector('DIRECTION', corners[b] - corners[a])},1.)")
                line = self.add(f"LINE('',{self.point(corners[a])},{way})")
                edges[a, b] = self.add(f"EDGE_CURVE('',{vertices[a]},{vertices[b]},{line},.T.)")
            loop = [self.along(edges[min(a, b), max(a, b)], a < b) for a, b in sides]
            normal = corners[quad].mean(axis=0) - corners.mean(axis=0)
            plane = self.axes(corners[quad[0]], normal, corners[quad[1]] - corners[quad[0]])
            faces.append(self.face(f"PLANE('',{plane})", [loop]))
        return self.solid(faces)

    def cylinder(self, radius, height):
        rims, size = [], f"{radius * self.scale:.9f}"
        for z in (0, height):
            vertex = self.add(f"VERTEX_POINT('',{self.point((radius, 0, z))})")
            circle = self.add(f"CIRCLE('',{self.axes((0, 0, z))},{size})")
            rims.append(self.add(f"EDGE_CURVE('',{vertex},{vertex},{circle},.T.)"))
        round_loops = [[self.along(rims[0], True)], [self.along(rims[1], False)]]
        return self.solid(
            [
                self.face(f"PLANE('',{self.axes()})", [[self.along(rims[0], False)]], ".F."),
                self.face(f"PLANE('',{self.axes((0, 0, height))})", [[self.along(rims[1], True)]]),
                self.face(f"CYLINDRICAL_SURFACE('',{self.axes()},{size})", round_loops),
            ]
        )

    def painted(self, solid, color):
        style = self.add(f"COLOUR_RGB('',{','.join(f'{c:.3f}' for c in color)})")
        for wrapper in (
            "FILL_AREA_STYLE_COLOUR('',{})",
            "FILL_AREA_STYLE('',({}))",
            "SURFACE_STYLE_FILL_AREA({})",
            "SURFACE_SIDE_STYLE('',({}))",
            "SURFACE_STYLE_USAGE(.BOTH.,{})",
            "PRESENTATION_STYLE_ASSIGNMENT(({}))",
            f"STYLED_ITEM('',({{}}),{solid})",
            f"MECHANICAL_DESIGN_GEOMETRIC_PRESENTATION_REPRESENTATION('',({{}}),{self.space})",
        ):
            style = self.add(wrapper.format(style))
        return solid

    def product(self, name, *items):
        context = self.add(f"PRODUCT_CONTEXT('',{self.application},'mechanical')")
        product = self.add(f"PRODUCT('P-1','{name}','',({context}))")
        formation = self.add(f"PRODUCT_DEFINITION_FORMATION('','',{product})")
        stage = self.add(f"PRODUCT_DEFINITION_CONTEXT('part definition',{self.application},'')")
        definition = self.add(f"PRODUCT_DEFINITION('design','',{formation},{stage})")
        shape = self.add(
            f"SHAPE_REPRESENTATION('',({','.join([self.origin, *items])}),{self.space})"
        )
        owner = self.add(f"PRODUCT_DEFINITION_SHAPE('','',{definition})")
        self.add(f"SHAPE_DEFINITION_REPRESENTATION({owner},{shape})")
        return definition, shape

    def assembly(self, name, *instances):
        """Each instance is a product and its axes."""
        definition, shape = self.product(name, *(axes for _, axes in instances))
        for n, ((child, child_shape), axes) in enumerate(instances):
            use = self.add(
                f"NEXT_ASSEMBLY_USAGE_OCCURRENCE('NAUO{n}',' ',' ',{definition},{child},$)"
            )
            move = self.add(f"ITEM_DEFINED_TRANSFORMATION('','',{self.origin},{axes})")
            link = self.add(
                f"(REPRESENTATION_RELATIONSHIP('','',{child_shape},{shape})"
                f"REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION({move})"
                "SHAPE_REPRESENTATION_RELATIONSHIP())"
            )
            owner = self.add(f"PRODUCT_DEFINITION_SHAPE('','',{use})")
            self.add(f"CONTEXT_DEPENDENT_SHAPE_REPRESENTATION({link},{owner})")
        return definition, shape


def crate(unit="mm", size=(1, 2, 3), name="Crate"):
    design = Design(unit)
    design.product(name, design.box(size))
    return design


def plant(unit="mm"):
    """A red tank, and a rack with two crates, of which the second is turned."""
    design = Design(unit)
    box = design.product("Crate", design.box())
    tank = design.product("Tank", design.painted(design.cylinder(2, 1), (0.8, 0.2, 0.2)))
    rack = design.assembly("Rack", (box, design.axes()), (box, design.axes((5, 0, 0), x=(0, 1, 0))))
    design.assembly("Plant", (tank, design.axes((-5, 0, 0))), (rack, design.axes((0, 10, 1))))
    return design
