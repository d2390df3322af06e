"""Pictures that people check by eye."""
