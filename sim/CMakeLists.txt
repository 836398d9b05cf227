target_sources(splatwing PRIVATE chance.c episode.c flight.c json.c observe.c task.c trial.c vehicles.c)
