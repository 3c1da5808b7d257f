"""Edits a workbook's XML in place, so that all that an edit does not concern stays as it was.

Loading and saving with openpyxl would drop shapes, sparklines and much of each chart's look.
"""
