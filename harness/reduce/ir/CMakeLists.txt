tilefuzz_library(reduce-ir
  SOURCES Details.cpp Reduce.cpp Sites.cpp Structure.cpp Values.cpp
  LINK tilefuzz-reduce tilefuzz-ttir)

tilefuzz_test(reduce-ir SOURCES test/ReduceTest.cpp LINK tilefuzz-reduce-ir)
set_property(SOURCE test/ReduceTest.cpp APPEND PROPERTY
             COMPILE_DEFINITIONS TILEFUZZ_TEST_PYTHON="${TILEFUZZ_TEST_PYTHON}")
