"""The application: command line, config, case workflow, platforms, sources and the queue page."""
