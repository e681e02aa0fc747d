# Second copies of libraries, built with sanitizers and coverage counters.
#
# They live in the ordinary build folder, so a fuzz target instruments only the
# library that it tests, and takes the others as they are.

# Clang's runtime libraries are a package of their own. The glob is repeated at
# each build, so installing them is enough.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-resource-dir
                OUTPUT_VARIABLE resources OUTPUT_STRIP_TRAILING_WHITESPACE)
file(GLOB TILEFUZZ_LIBFUZZER CONFIGURE_DEPENDS
     ${resources}/lib/*/libclang_rt.fuzzer.a
     ${resources}/lib/*/libclang_rt.fuzzer-${CMAKE_SYSTEM_PROCESSOR}.a)

set(TILEFUZZ_SANITIZERS -fsanitize=address,undefined -fno-sanitize-recover=all)

# tilefuzz_instrument(NAME PCH FLAGS...) makes tilefuzz-NAME-instrumented from
# the sources of tilefuzz-NAME, which uses the precompiled header PCH.
function(tilefuzz_instrument name pch)
  set(plain tilefuzz-${name})
  set(twin ${plain}-instrumented)
  get_target_property(folder ${plain} SOURCE_DIR)
  get_target_property(sources ${plain} SOURCES)
  list(TRANSFORM sources PREPEND ${folder}/)
  add_library(${twin} STATIC ${sources})
  foreach(property INCLUDE_DIRECTORIES INTERFACE_INCLUDE_DIRECTORIES
                   COMPILE_DEFINITIONS LINK_LIBRARIES INTERFACE_LINK_LIBRARIES)
    get_property(value TARGET ${plain} PROPERTY ${property})
    # The compiler is two libraries, and its twin takes the other's twin.
    list(TRANSFORM value REPLACE "^tilefuzz-tile$" tilefuzz-tile-instrumented)
    set_property(TARGET ${twin} PROPERTY ${property} ${value})
  endforeach()
  get_property(system TARGET ${plain}
               PROPERTY INTERFACE_SYSTEM_INCLUDE_DIRECTORIES)
  target_include_directories(${twin} SYSTEM PUBLIC ${system})
  get_property(generated TARGET ${plain} PROPERTY MANUALLY_ADDED_DEPENDENCIES)
  add_dependencies(${twin} ${generated})
  # clang-tidy would check each file once for each of its commands.
  set_target_properties(${twin} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

  # Clang refuses a header that was precompiled without ASan, since macros may
  # differ. Here they should not: LLVM's allocators must behave in its headers
  # as they do in its archives, which have no ASan.
  tilefuzz_use_precompiled(${twin} ${pch})
  target_compile_options(${twin} PRIVATE "SHELL:-Xclang -fno-validate-pch"
    -O1 -gline-tables-only -ffile-prefix-map=${PROJECT_SOURCE_DIR}=.
    -fno-omit-frame-pointer ${TILEFUZZ_SANITIZERS} ${ARGN})
  target_link_options(${twin} INTERFACE ${TILEFUZZ_SANITIZERS})
endfunction()
