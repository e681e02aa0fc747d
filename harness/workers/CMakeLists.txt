tilefuzz_library(workers
  SOURCES Backtrace.cpp Failure.cpp Files.cpp Interrupt.cpp Process.cpp
          Serve.cpp Symbols.cpp Traceback.cpp Worker.cpp
  LINK tilefuzz-program tilefuzz-llvm-object)

tilefuzz_adapter(adapter)

tilefuzz_test(workers
  SOURCES test/BacktraceTest.cpp test/WorkerTest.cpp
  LINK tilefuzz-workers)
