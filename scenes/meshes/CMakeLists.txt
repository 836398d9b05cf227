target_sources(splatwing PRIVATE cloud.c folder.c gltf.c import.c mesh.c ply.c text.c)
