# Leaves out what Nosce does not load: llama.cpp's helpers for its command-line tools, with their
# HTTP client, and the image and audio library. llama-cpp-python forces the first on in CMake's
# cache, so -D cannot turn it off. A plain variable, set after each project(), hides the cache.
set(LLAMA_BUILD_COMMON OFF)
set(LLAVA_BUILD OFF)
