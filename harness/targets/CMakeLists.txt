tilefuzz_library(targets
  SOURCES AdapterTarget.cpp Toolkit.cpp
  LINK tilefuzz-workers tilefuzz-oracle tilefuzz-program)

add_subdirectory(triton)

tilefuzz_library(target-registry SOURCES Registry.cpp LINK tilefuzz-triton)

tilefuzz_program(tilefuzz-builtin
  SOURCES builtin/Main.cpp
  LINK tilefuzz-targets tilefuzz-compiler)
target_compile_definitions(tilefuzz-builtin
                           PRIVATE TILEFUZZ_VERSION="${PROJECT_VERSION}")

tilefuzz_test(targets
  SOURCES test/AdapterTargetTest.cpp test/ToolkitTest.cpp
  LINK tilefuzz-target-registry)
