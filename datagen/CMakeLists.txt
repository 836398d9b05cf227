target_sources(splatwing PRIVATE fields.c frame_stream.c generate.c manifest.c names.c overview.c reader.c scene_name.c settings.c
               shard.c shard_writer.c statistics.c)
