target_sources(splatwing PRIVATE field.c solid.c surface_mesh.c transform.c triangles.c)
