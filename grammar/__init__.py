"""The Lark grammar of rule files."""
