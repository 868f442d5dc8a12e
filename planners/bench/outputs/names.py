"""The names of a comparison's files, and the words by which they are known as ours."""

RUNS_FILE, SUMMARY_FILE = "runs.csv", "summary.csv"
REPORT_FILE, PAPER_FILE = "report.md", "report.tex"
TABLES, PLOTS, LOGS = "tables", "plots", "ompl"
MAKER = "mannequin-planner"
MARK = f"{MAKER} bench, version 1"
