tilefuzz_library(workers
  SOURCES Failure.cpp Files.cpp Interrupt.cpp Process.cpp Serve.cpp Worker.cpp)
