target_sources(splatwing PRIVATE draw.c image.c jpeg.c perturb.c perturb_settings.c png.c video.c)
