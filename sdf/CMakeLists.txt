target_sources(splatwing PRIVATE field.c solid.c transform.c triangles.c)
