target_sources(splatwing PRIVATE
    jobs.c read.c splats.c surface.c
    formats/bundle.c formats/format.c formats/ply.c formats/ply_table.c formats/sog.c formats/streamed_sog.c
    worlds/light.c worlds/materials.c worlds/model.c worlds/solids.c worlds/sun.c worlds/worlds.c
    worlds/furnish.c worlds/furniture.c worlds/indoor.c worlds/ornaments.c worlds/shell.c)
add_subdirectory(meshes)
