target_sources(splatwing PRIVATE
    jobs.c read.c rows.c splats.c surface.c
    formats/bundle.c formats/decoding.c formats/format.c formats/gltf_file.c formats/ply_table.c formats/transform.c
    formats/compressed_ply.c formats/dot_splat.c formats/gltf.c formats/ksplat.c formats/ply.c formats/sog.c
    formats/spz.c formats/streamed_sog.c
    worlds/light.c worlds/materials.c worlds/model.c worlds/solids.c worlds/sun.c worlds/worlds.c
    worlds/bake.c worlds/sky.c worlds/weathered.c worlds/forest.c worlds/plants.c worlds/trees.c
    worlds/urban.c worlds/buildings.c worlds/street.c worlds/cars.c
    worlds/furnish.c worlds/furniture.c worlds/indoor.c worlds/ornaments.c worlds/shell.c)
add_subdirectory(meshes)
