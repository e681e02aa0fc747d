tilefuzz_library(census SOURCES
  Census.cpp
  Liveness.cpp
  Noticing.cpp
  Trace.cpp
  Triggers.cpp
  LINK tilefuzz-generator)

tilefuzz_program(generator-census SOURCES GeneratorCensus.cpp
  LINK tilefuzz-census)

tilefuzz_program(report-bench SOURCES ReportBench.cpp LINK tilefuzz-campaign)
add_dependencies(report-bench tilefuzz)

tilefuzz_test(census SOURCES
  test/CensusTest.cpp
  test/NoticingTest.cpp
  test/TriggersTest.cpp
  LINK tilefuzz-census)
