target_sources(splatwing PRIVATE difference.c error.c files.c h5.c h5_sink.c json.c maths.c members.c memory.c seal.c work.c)
