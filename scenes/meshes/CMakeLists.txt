target_sources(splatwing PRIVATE
    calm.c facets.c folder.c gltf.c import.c mesh.c paint.c ply.c text.c texture.c
    cloud.c discs.c las.c neighbours.c thin.c)
