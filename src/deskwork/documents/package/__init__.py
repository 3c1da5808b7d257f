"""The ZIP of XML parts that every Office file is."""
