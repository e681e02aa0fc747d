tilefuzz_library(capture
  SOURCES Binding.cpp CaseFolder.cpp Events.cpp Fit.cpp GridCut.cpp Record.cpp
          Watch.cpp
  LINK tilefuzz-ttir)

# The hook lies under resourceDirectory(), in a build and in the tarball.
file(GLOB_RECURSE hook_sources CONFIGURE_DEPENDS
     RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/hook hook/*.py)
foreach(source ${hook_sources})
  configure_file(hook/${source}
                 ${PROJECT_BINARY_DIR}/share/tilefuzz/capture/${source} COPYONLY)
endforeach()
install(DIRECTORY test/examples/ DESTINATION share/tilefuzz/example/kernels
        PATTERN __pycache__ EXCLUDE)

tilefuzz_test(capture
  SOURCES test/CaptureTest.cpp test/EmulateTest.cpp test/FitTest.cpp
          test/IdiomsTest.cpp test/OwnIrTest.cpp
  LINK tilefuzz-capture
  NEEDS tilefuzz tilefuzz-builtin tilefuzz-device)
target_compile_definitions(capture-test PRIVATE
  TILEFUZZ_TEST_TORCH_PYTHON="${TILEFUZZ_TEST_TORCH_PYTHON}")
