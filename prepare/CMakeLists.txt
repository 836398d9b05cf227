target_sources(splatwing PRIVATE
               cache.c export_splats.c export_surface.c facets.c file.c floaters.c flyable.c ground.c map.c
               moments.c open.c options.c photo_formats.c photos.c place.c planes.c preview.c sample.c
               scene.c sheets.c sky.c stairs.c storeys.c survey.c)
