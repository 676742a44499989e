"""Draws any game as SVG: a whole map for a file, or layer by layer for the workbench."""

from hexrules.tools.drawing.board import board_stamp, draw_board
from hexrules.tools.drawing.costs import draw_costs
from hexrules.tools.drawing.counters import draw_pieces
from hexrules.tools.drawing.poster import draw_map
from hexrules.tools.drawing.style import Style, load_style, plain_style

__all__ = ["Style", "board_stamp", "draw_board", "draw_costs", "draw_map", "draw_pieces", "load_style", "plain_style"]
