target_sources(splatwing PRIVATE camera.c gaussian.c no_cuda.c reference.c renderer.c threads.c view.c)
