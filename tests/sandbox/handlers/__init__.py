"""Cloud Control's handlers, on ministack's own service APIs. Each module here registers some.

A reader adds the defaults that AWS returns and ministack does not keep, and leaves out what AWS leaves out. A handler
covers the properties that tests declare or change, not the whole schema.
"""

import importlib
import pkgutil

from sandbox.handlers.base import DELETERS, LISTERS, READERS, UPDATERS, Model

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")

__all__ = ["DELETERS", "LISTERS", "READERS", "UPDATERS", "Model"]
