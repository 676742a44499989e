"""From rule files to Python source."""
