tilefuzz_library(builtin-target SOURCES BuiltinTarget.cpp WarmPtxas.cpp
  LINK tilefuzz-run)

add_library(fork-at-input MODULE ForkAtInput.cpp)
target_include_directories(fork-at-input PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(fork-at-input PRIVATE -fno-exceptions -fno-threadsafe-statics)
target_link_options(fork-at-input PRIVATE -nostdlib++)
target_link_libraries(fork-at-input PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(fork-at-input PROPERTIES PREFIX ""
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tilefuzz)

tilefuzz_program(tilefuzz-builtin
  SOURCES Main.cpp
  LINK tilefuzz-builtin-target tilefuzz-compiler)
add_dependencies(tilefuzz-builtin fork-at-input)
target_compile_definitions(tilefuzz-builtin
                           PRIVATE TILEFUZZ_VERSION="${PROJECT_VERSION}")

tilefuzz_test(builtin
  SOURCES test/ArchitecturesTest.cpp test/WarmPtxasTest.cpp
  LINK tilefuzz-targets tilefuzz-tile
  NEEDS fork-at-input tilefuzz-builtin)
