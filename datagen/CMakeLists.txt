target_sources(splatwing PRIVATE frame_stream.c names.c)
