tilefuzz_library(workers
  SOURCES Backtrace.cpp Failure.cpp Files.cpp Interrupt.cpp Process.cpp
          Serve.cpp Symbols.cpp Traceback.cpp Worker.cpp WorkerStarter.cpp
  LINK tilefuzz-program tilefuzz-llvm-object)

tilefuzz_adapter(adapter)

tilefuzz_test(workers
  SOURCES test/BacktraceTest.cpp test/InterruptTest.cpp test/WorkerStarterTest.cpp
          test/WorkerTest.cpp
  LINK tilefuzz-workers)
set_property(SOURCE test/WorkerStarterTest.cpp APPEND PROPERTY
             COMPILE_DEFINITIONS TILEFUZZ_TEST_PYTHON="${TILEFUZZ_TEST_PYTHON}")

add_library(breakpoints MODULE Breakpoints.cpp)
target_include_directories(breakpoints PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(breakpoints PRIVATE -fno-exceptions)
target_link_options(breakpoints PRIVATE -nostdlib++)
set_target_properties(breakpoints PROPERTIES PREFIX ""
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tilefuzz)
