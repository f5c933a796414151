"""Fill orders, the plan, and the two backends that follow it."""
