"""The complete schema, for migrations, export and moving a store."""

import importlib
import pkgutil

from sqlalchemy import MetaData

import storage
from storage.schema import metadata


def all_tables() -> MetaData:
    for module in pkgutil.iter_modules(storage.__path__, "storage."):
        importlib.import_module(module.name)
    return metadata
