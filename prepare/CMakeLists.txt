target_sources(splatwing PRIVATE file.c flyable.c ground.c map.c open.c photo_formats.c photos.c place.c preview.c scene.c sheets.c survey.c)
target_sources(splatwing PRIVATE export_splats.c export_surface.c)
