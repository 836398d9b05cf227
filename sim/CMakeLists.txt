target_sources(splatwing PRIVATE chance.c choices.c episode.c flight.c json.c looks.c observe.c obstacles.c
               task.c trial.c vehicles.c)
