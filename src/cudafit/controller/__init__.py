"""The controller's side, and the only code that may use today's Python and libraries."""
