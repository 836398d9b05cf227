target_sources(splatwing PRIVATE built_in.c compare.c contender.c course.c csv.c estimate.c eval.c eyes.c fleet.c
               gallery.c goals.c journal.c ledger.c page.c results.c score.c settings.c sortie.c summary.c tables.c
               venue.c)
