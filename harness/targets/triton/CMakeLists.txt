tilefuzz_library(triton
  SOURCES Legalize.cpp LegalizeBlockPointers.cpp LegalizeCasts.cpp Numerics.cpp
          PrintIr.cpp PrintPython.cpp Probes.cpp Refusals.cpp Signature.cpp
          TritonTarget.cpp
  LINK tilefuzz-targets)

# The adapter lies under resourceDirectory(), in a build and in the tarball.
file(GLOB_RECURSE adapter_sources CONFIGURE_DEPENDS
     RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/adapter adapter/*.py)
foreach(source ${adapter_sources})
  configure_file(adapter/${source}
                 ${PROJECT_BINARY_DIR}/share/tilefuzz/adapters/${source} COPYONLY)
endforeach()
