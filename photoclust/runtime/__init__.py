"""Running slow work: tasks, threads, worker processes and locks."""
