"""Where PyScript starts."""

from .router import Router

router = Router()
