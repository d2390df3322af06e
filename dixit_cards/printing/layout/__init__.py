"""Pure geometry in millimetres: a picture on its card, cards on a sheet, cut marks and backs."""
