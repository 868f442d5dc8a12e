"""Small IFC files, written as text so that they owe nothing to ifcopenshell."""

import itertools

UNITS = {"m": 1.0, "mm": 0.001, "ft": 0.3048}
# How many attributes follow an element's representation: in IFC2X3, and from IFC4 on.
_TAIL = {
    "IFCBUILDINGSTOREY": (3, 3),
    "IFCSITE": (7, 7),
    "IFCSPACE": (4, 4),
    "IFCDOOR": (3, 6),
    "IFCWINDOW": (3, 6),
    "IFCFURNISHINGELEMENT": (1, 1),
    "IFCANNOTATION": (0, 0),
    "IFCVIRTUALELEMENT": (1, 1),
}


class Building:
    """A file in the making. Its methods take metres, and return references such as "#7"."""

    def __init__(self, unit="m", schema="IFC4"):
        self.lines, self.schema, self.metres = [], schema, UNITS[unit]
        self.guids = (f"'{number:022d}'" for number in itertools.count())
        length = self.add(f"IFCSIUNIT(*,.LENGTHUNIT.,{'.MILLI.' if unit == 'mm' else '$'},.METRE.)")
        if unit == "ft":
            factor = self.add(f"IFCMEASUREWITHUNIT(IFCLENGTHMEASURE(0.3048),{length})")
            powers = self.add("IFCDIMENSIONALEXPONENTS(1,0,0,0,0,0,0)")
            length = self.add(f"IFCCONVERSIONBASEDUNIT({powers},.LENGTHUNIT.,'FOOT',{factor})")
        units = self.add(f"IFCUNITASSIGNMENT(({length}))")
        self.up = self.add("IFCDIRECTION((0.,0.,1.))")
        self.context = self.add(
            f"IFCGEOMETRICREPRESENTATIONCONTEXT($,'Model',3,1.E-05,{self.axes()},$)"
        )
        self.rooted("IFCPROJECT", f"'Sample',$,$,$,$,({self.context}),{units}")

    def text(self):
        lines = [
            *("ISO-10303-21;", "HEADER;", "FILE_DESCRIPTION((''),'2;1');"),
            *("FILE_NAME('','',(''),(''),'','','');", f"FILE_SCHEMA(('{self.schema}'));"),
            *("ENDSEC;", "DATA;", *self.lines, "ENDSEC;", "END-ISO-10303-21;"),
        ]
        return "\n".join(lines) + "\n"

    def add(self, record):
        self.lines.append(f"#{len(self.lines) + 1}={record};")
        return f"#{len(self.lines)}"

    def rooted(self, kind, attributes):
        return self.add(f"{kind}({next(self.guids)},$,{attributes})")

    def lengths(self, *values):
        return ",".join(f"{value / self.metres:.9f}" for value in values)

    def point(self, *at):
        return self.add(f"IFCCARTESIANPOINT(({self.lengths(*at)}))")

    def axes(self, at=(0, 0, 0), x=(1, 0)):
        along = self.add(f"IFCDIRECTION(({x[0]:f},{x[1]:f},0.))")
        return self.add(f"IFCAXIS2PLACEMENT3D({self.point(*at)},{self.up},{along})")

    def placement(self, at=(0, 0, 0), x=(1, 0), within="$"):
        return self.add(f"IFCLOCALPLACEMENT({within},{self.axes(at, x)})")

    def extruded(self, profile, at, height):
        return self.add(
            f"IFCEXTRUDEDAREASOLID({profile},{self.axes(at)},{self.up},{self.lengths(height)})"
        )

    def box(self, x, y, z):
        centre = self.add(f"IFCAXIS2PLACEMENT2D({self.point(sum(x) / 2, sum(y) / 2)},$)")
        sides = self.lengths(x[1] - x[0], y[1] - y[0])
        profile = self.add(f"IFCRECTANGLEPROFILEDEF(.AREA.,$,{centre},{sides})")
        return self.extruded(profile, (0, 0, z[0]), z[1] - z[0])

    def cylinder(self, radius, height):
        centre = self.add(f"IFCAXIS2PLACEMENT2D({self.point(0, 0)},$)")
        profile = self.add(f"IFCCIRCLEPROFILEDEF(.AREA.,$,{centre},{self.lengths(radius)})")
        return self.extruded(profile, (0, 0, 0), height)

    def brep(self, corners, polygons):
        points = [self.point(*corner) for corner in corners]
        loops = [self.add(f"IFCPOLYLOOP(({','.join(points[i] for i in p)}))") for p in polygons]
        bounds = [self.add(f"IFCFACEOUTERBOUND({loop},.T.)") for loop in loops]
        faces = ",".join(self.add(f"IFCFACE(({bound}))") for bound in bounds)
        return self.add(f"IFCFACETEDBREP({self.add(f'IFCCLOSEDSHELL(({faces}))')})")

    def line(self):
        return self.add(f"IFCPOLYLINE(({self.point(0, 0)},{self.point(50, 0)}))")

    def painted(self, item, color):
        rgb = self.add("IFCCOLOURRGB($,{:f},{:f},{:f})".format(*color))
        shading = self.add(f"IFCSURFACESTYLERENDERING({rgb},0.,$,$,$,$,$,$,.FLAT.)")
        style = self.add(f"IFCSURFACESTYLE('Paint',.BOTH.,({shading}))")
        if self.schema == "IFC2X3":
            style = self.add(f"IFCPRESENTATIONSTYLEASSIGNMENT(({style}))")
        self.add(f"IFCSTYLEDITEM({item},({style}),$)")
        return item

    def shape(self, *items, name="Body", kind="SweptSolid"):
        return self.add(
            f"IFCSHAPEREPRESENTATION({self.context},'{name}','{kind}',({','.join(items)}))"
        )

    def mapped(self, shape, *places, mirrored=False):
        source = self.add(f"IFCREPRESENTATIONMAP({self.axes()},{shape})")
        x = self.add(f"IFCDIRECTION(({'-' if mirrored else ''}1.,0.,0.))")
        y = self.add("IFCDIRECTION((0.,1.,0.))")
        moves = [
            self.add(
                f"IFCCARTESIANTRANSFORMATIONOPERATOR3D({x},{y},{self.point(*at)},1.,{self.up})"
            )
            for at in places
        ]
        items = [self.add(f"IFCMAPPEDITEM({source},{move})") for move in moves]
        return self.shape(*items, kind="MappedRepresentation")

    def element(self, kind, name, *shapes, placement=None):
        body = self.add(f"IFCPRODUCTDEFINITIONSHAPE($,$,({','.join(shapes)}))") if shapes else "$"
        tail = _TAIL.get(kind, (1, 2))[self.schema != "IFC2X3"]
        tail += self.schema.startswith("IFC4X3") and kind in ("IFCANNOTATION", "IFCVIRTUALELEMENT")
        return self.rooted(
            kind, f"'{name}',$,$,{placement or self.placement()},{body}{',$' * tail}"
        )

    def solid(self, kind, name, x, y, z, placement=None):
        return self.element(kind, name, self.shape(self.box(x, y, z)), placement=placement)

    def cut(self, wall, x, y, z, placement=None):
        opening = self.solid("IFCOPENINGELEMENT", "Opening", x, y, z, placement)
        self.rooted("IFCRELVOIDSELEMENT", f"$,$,{wall},{opening}")


def wall(unit="m", schema="IFC4", name="North"):
    """A building with one wall, 4 × 0.2 × 3 m."""
    building = Building(unit, schema)
    building.solid("IFCWALL", name, (0, 4), (0, 0.2), (0, 3))
    return building
