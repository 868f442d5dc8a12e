"""Every table and figure of the five papers, made afresh, with ours beside theirs."""
