"""Pure geometry in millimetres: cards on a sheet, cut marks and backs."""
