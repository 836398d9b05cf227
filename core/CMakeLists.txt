target_sources(splatwing PRIVATE error.c files.c maths.c memory.c work.c)
