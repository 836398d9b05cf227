target_sources(splatwing PRIVATE file.c flyable.c ground.c open.c place.c scene.c sheets.c survey.c)
