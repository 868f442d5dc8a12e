"""The interactive application of Mousas, Newbury and Anagnostopoulos (5.5), as a local page."""
