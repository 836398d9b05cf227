target_sources(splatwing PRIVATE bell.c block.c bridge.c client.c host.c layout.c onnx.c onnx_runtime.c)
