target_sources(splatwing PRIVATE contact.c controller.c dynamics.c vehicle.c)
