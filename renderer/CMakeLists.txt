target_sources(splatwing PRIVATE camera.c camera_file.c gaussian.c no_cuda.c pose_file.c reference.c renderer.c threads.c view.c)
