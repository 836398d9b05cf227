target_sources(splatwing PRIVATE draw.c image.c jpeg.c png.c)
