target_sources(splatwing PRIVATE airspace.c expert.c path.c pilot.c route.c search.c shortest.c smooth.c)
