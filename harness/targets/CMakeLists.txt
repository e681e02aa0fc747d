tilefuzz_library(targets
  SOURCES AdapterTarget.cpp Execution.cpp Skips.cpp Toolkit.cpp
          builtin/WarmPtxas.cpp
  LINK tilefuzz-workers tilefuzz-oracle tilefuzz-program)

# Puts the Python of a folder under resourceDirectory(), in a build and in the
# tarball.
function(tilefuzz_adapter folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS
       RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${folder}/*.py)
  foreach(source ${sources})
    configure_file(${folder}/${source}
                   ${PROJECT_BINARY_DIR}/share/tilefuzz/adapters/${source} COPYONLY)
  endforeach()
endfunction()

add_subdirectory(triton)
add_subdirectory(pallas)

tilefuzz_library(target-registry SOURCES Registry.cpp LINK tilefuzz-pallas)

add_library(fork-at-input MODULE builtin/ForkAtInput.cpp)
target_include_directories(fork-at-input PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(fork-at-input PRIVATE -fno-exceptions -fno-threadsafe-statics)
target_link_options(fork-at-input PRIVATE -nostdlib++)
target_link_libraries(fork-at-input PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(fork-at-input PROPERTIES PREFIX ""
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tilefuzz)

tilefuzz_program(tilefuzz-builtin
  SOURCES builtin/Main.cpp
  LINK tilefuzz-targets tilefuzz-compiler)
add_dependencies(tilefuzz-builtin fork-at-input)
target_compile_definitions(tilefuzz-builtin
                           PRIVATE TILEFUZZ_VERSION="${PROJECT_VERSION}")

tilefuzz_test(targets
  SOURCES test/AdapterTargetTest.cpp test/ToolkitTest.cpp test/WarmPtxasTest.cpp
  LINK tilefuzz-target-registry
  NEEDS fork-at-input)
