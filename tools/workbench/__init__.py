"""The page that `hexrules serve` shows. It holds no rules, and speaks the protocol."""
