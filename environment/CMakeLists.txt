target_sources(splatwing PRIVATE env.c lane.c pictures.c rewards.c saving.c)
