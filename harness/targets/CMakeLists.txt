tilefuzz_library(targets
  SOURCES AdapterTarget.cpp Execution.cpp Toolkit.cpp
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

tilefuzz_program(tilefuzz-builtin
  SOURCES builtin/Main.cpp
  LINK tilefuzz-targets tilefuzz-compiler)
target_compile_definitions(tilefuzz-builtin
                           PRIVATE TILEFUZZ_VERSION="${PROJECT_VERSION}")

tilefuzz_test(targets
  SOURCES test/AdapterTargetTest.cpp test/ToolkitTest.cpp
  LINK tilefuzz-target-registry)
