"""Running slow work: tasks, threads, worker processes and locks."""

# Modules are no garbage, and searching them as they load is a fifth of a short process's time.
OBJECTS_BETWEEN_COLLECTIONS = 20_000
