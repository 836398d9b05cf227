target_sources(splatwing PRIVATE splats.c)
