"""The work on PDFs that is done in the document worker. Only that process imports these modules."""
