target_sources(splatwing PRIVATE
               atlas.c batch.c crew.c fields.c finder.c forecast.c frame_stream.c generate.c manifest.c names.c
               overview.c pipeline.c reader.c redraw.c rows.c run.c scene_name.c settings.c shard.c
               shard_writer.c shelf_index.c spot_check.c statistics.c take.c turn.c verify.c)
