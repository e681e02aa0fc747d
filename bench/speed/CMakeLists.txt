tilefuzz_program(campaign-bench
  SOURCES AgainstTriton.cpp Campaigns.cpp PeakMemory.cpp
  LINK tilefuzz-campaign tilefuzz-targets)
add_dependencies(campaign-bench tilefuzz tilefuzz-builtin tilefuzz-device)
configure_file(bare_triton.py ${PROJECT_BINARY_DIR}/share/bench/bare_triton.py
               COPYONLY)

add_test(NAME bench.campaigns
         COMMAND campaign-bench --lanes 1 --seconds 1 --device emulator
                 --triton ${TILEFUZZ_TEST_PYTHON} --programs 3)
set_tests_properties(bench.campaigns PROPERTIES PASS_REGULAR_EXPRESSION
                     "3 compiled.*times as fast, on [1-3] programs.*emulator +[0-9]")

find_package(benchmark QUIET)
if(NOT benchmark_FOUND)
  message(STATUS "Google Benchmark is missing, so part-bench is left out")
  return()
endif()
tilefuzz_program(part-bench SOURCES Parts.cpp
  LINK tilefuzz-targets tilefuzz-generator tilefuzz-compiler tilefuzz-emulator
       benchmark::benchmark)
add_dependencies(part-bench fork-at-input)

add_test(NAME bench.parts COMMAND part-bench --programs 3
         --benchmark_filter=length:1$|length:1/ --benchmark_min_time=0)
set_tests_properties(bench.parts PROPERTIES FAIL_REGULAR_EXPRESSION "ERROR OCCURRED")
