# Precompiled headers that do not defeat the compiler cache.
#
# A precompiled header holds absolute paths, so its bytes differ between two
# checkouts, and with CMake's own support so would the cache key of every file
# that uses it. Here the header is built outside the cache, and a `.sum` file
# beside it gives ccache a key that does not depend on the folder.

# tilefuzz_precompile(NAME HEADER [FLAGS...]): HEADER may include third-party
# headers only. Whatever uses it gets FLAGS too.
function(tilefuzz_precompile name header)
  cmake_path(ABSOLUTE_PATH header)
  set(pch ${PROJECT_BINARY_DIR}/pch/${name}.pch)
  string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
  separate_arguments(flags UNIX_COMMAND
                     "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${type}}")
  set(includes ${LLVM_INCLUDE_DIRS} ${EIGEN3_INCLUDE_DIR})
  list(TRANSFORM includes PREPEND -isystem)

  file(SHA256 ${header} digest)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  file(CONFIGURE OUTPUT ${pch}.sum CONTENT "${digest} ${LLVM_PACKAGE_VERSION}\n")

  add_custom_command(
    OUTPUT ${pch}
    COMMAND ${CMAKE_CXX_COMPILER} -std=c++${CMAKE_CXX_STANDARD} ${flags}
            ${TILEFUZZ_COMPILE_OPTIONS} ${ARGN} ${includes} -fpch-instantiate-templates
            -Xclang -fno-pch-timestamp -MD -MF ${pch}.d
            -x c++-header ${header} -o ${pch}
    DEPENDS ${header}
    DEPFILE ${pch}.d
    COMMENT "Precompiling the ${name} headers"
    VERBATIM)
  add_custom_target(pch-${name} DEPENDS ${pch})
  set_property(TARGET pch-${name} PROPERTY TILEFUZZ_FLAGS ${ARGN})
endfunction()

# tilefuzz_use_precompiled(TARGET NAME)
function(tilefuzz_use_precompiled target name)
  set(pch ${PROJECT_BINARY_DIR}/pch/${name}.pch)
  add_dependencies(${target} pch-${name})
  get_property(flags TARGET pch-${name} PROPERTY TILEFUZZ_FLAGS)
  target_compile_options(${target} PRIVATE ${flags} "SHELL:-include-pch \"${pch}\"")
  get_target_property(sources ${target} SOURCES)
  set_property(SOURCE ${sources} APPEND PROPERTY OBJECT_DEPENDS ${pch})
endfunction()
