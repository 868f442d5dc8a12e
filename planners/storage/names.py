"""The names of the files in a result's folder."""

RESULT_FILE, REPORT_FILE = "result.json", "report.html"
MOTION_FILE, TASK_FILE, TRACE_FILE = "motion.npz", "task.npz", "trace.npz"
STRAIN_TABLE, BOTTLENECK_PICTURE = "strain.csv", "bottleneck.png"
SCENARIO_FILE, RECORD_FILE, EVENTS_FILE = "scenario.npz", "record.npz", "patnets.txt"
DIAGRAM_FILES = "patnet-[0-9][0-9]-*.svg"
CROWD_FILE, DAYS_FILE, WALKS_FILE = "crowd.npz", "days.npz", "walks.npz"
TRAJECTORIES_FILE, PEOPLE_TABLE, DAYS_TABLE = "trajectories.txt", "people.csv", "days.csv"
COMPARISON_TABLE, ASSESSMENT_TABLE = "comparison.csv", "assessment.csv"
MAP_PICTURE, PROFILE_PICTURE, ROUTE_TABLE = "route-map.png", "route-profile.png", "route-table.csv"
COST_PICTURE, COST_TIFF, COST_FILE = "route-cost.png", "route-cost.tif", "route-cost.npz"
CURVE_PICTURE, CURVE_TABLE = "route-trade-off.png", "route-trade-off.csv"
KML_FILE, GPX_FILE, GEOJSON_FILE = "route.kml", "route.gpx", "route.geojson"

# What each kind of result may have.
_ALWAYS = (RESULT_FILE, REPORT_FILE)
PLAN_FILES = (*_ALWAYS, MOTION_FILE, TASK_FILE, TRACE_FILE, STRAIN_TABLE, BOTTLENECK_PICTURE)
AGENT_FILES = (*_ALWAYS, MOTION_FILE, TASK_FILE, SCENARIO_FILE, RECORD_FILE, EVENTS_FILE)
CROWD_FILES = (
    *(*_ALWAYS, CROWD_FILE, DAYS_FILE, WALKS_FILE, MOTION_FILE),
    *(TRAJECTORIES_FILE, PEOPLE_TABLE, DAYS_TABLE),
)
COMPARISON_FILES = (*_ALWAYS, COMPARISON_TABLE)
ASSESSMENT_FILES = (*_ALWAYS, ASSESSMENT_TABLE)
ROUTE_FILES = (
    *(*_ALWAYS, MAP_PICTURE, PROFILE_PICTURE, ROUTE_TABLE, COST_PICTURE, COST_TIFF, COST_FILE),
    *(CURVE_PICTURE, CURVE_TABLE, KML_FILE, GPX_FILE, GEOJSON_FILE),
)
EVERY_FILE = frozenset(
    (*PLAN_FILES, *AGENT_FILES, *CROWD_FILES, *COMPARISON_FILES, *ASSESSMENT_FILES, *ROUTE_FILES)
) | {DIAGRAM_FILES}
