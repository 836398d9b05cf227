target_sources(splatwing PRIVATE layout.c)
