target_sources(splatwing PRIVATE episode.c flight.c task.c trial.c)
