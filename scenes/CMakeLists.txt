target_sources(splatwing PRIVATE
    jobs.c read.c splats.c
    formats/bundle.c formats/format.c formats/ply.c formats/ply_table.c formats/sog.c formats/streamed_sog.c)
