target_sources(splatwing PRIVATE contact.c controller.c dynamics.c vehicle.c)
# Wide vectors pass only between static functions, whose calling convention is nobody else's concern.
set_source_files_properties(contact.c controller.c dynamics.c TARGET_DIRECTORY splatwing
                            PROPERTIES COMPILE_OPTIONS -Wno-psabi)
