"""The names of the files in a result's folder."""

RESULT_FILE, MOTION_FILE, TASK_FILE = "result.json", "motion.npz", "task.npz"
TRACE_FILE, REPORT_FILE = "trace.npz", "report.html"
SCENARIO_FILE, RECORD_FILE, EVENTS_FILE = "scenario.npz", "record.npz", "patnets.txt"
STRAIN_TABLE, BOTTLENECK_PICTURE = "strain.csv", "bottleneck.png"
# Beside result.json.
PLAN_FILES = (MOTION_FILE, TASK_FILE, TRACE_FILE, REPORT_FILE, STRAIN_TABLE, BOTTLENECK_PICTURE)
SIMULATION_FILES = (MOTION_FILE, TASK_FILE, SCENARIO_FILE, RECORD_FILE, EVENTS_FILE, REPORT_FILE)
CROWD_FILE, DAYS_FILE, WALKS_FILE = "crowd.npz", "days.npz", "walks.npz"
TRAJECTORIES_FILE, PEOPLE_TABLE, DAYS_TABLE = "trajectories.txt", "people.csv", "days.csv"
COMPARISON_TABLE, ASSESSMENT_TABLE = "comparison.csv", "assessment.csv"
# Users have files of these names too, such as a roster, so ours are known by how they begin.
OPENINGS = {
    TRAJECTORIES_FILE: b"# mannequin-planner trajectories",
    PEOPLE_TABLE: b"id,name,finished,",
    DAYS_TABLE: b"id,name,begins,",
    COMPARISON_TABLE: b"id,name,seeds_counted,",
    ASSESSMENT_TABLE: b"id,name,sex,stature_m,",
    STRAIN_TABLE: b"time_s,person,",
}
CROWD_FILES = (CROWD_FILE, DAYS_FILE, WALKS_FILE, MOTION_FILE, REPORT_FILE, *OPENINGS)
DIAGRAM_FILES = "patnet-[0-9][0-9]-*.svg"
