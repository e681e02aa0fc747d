tilefuzz_library(workers
  SOURCES Failure.cpp Files.cpp Interrupt.cpp Process.cpp Serve.cpp Worker.cpp)

tilefuzz_test(workers SOURCES test/WorkerTest.cpp LINK tilefuzz-workers)
