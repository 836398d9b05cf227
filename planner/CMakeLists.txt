target_sources(splatwing PRIVATE airspace.c expert.c follower.c path.c pilot.c route.c script.c search.c shortest.c smooth.c
               traffic.c waypoints.c)
