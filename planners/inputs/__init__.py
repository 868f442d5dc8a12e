"""Reading what users write: task files, and the tables and sheets that other inputs share."""
