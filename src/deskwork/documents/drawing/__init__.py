"""DrawingML, which the three Office formats share: themes, shapes, pictures and charts."""
