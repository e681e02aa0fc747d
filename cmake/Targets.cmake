# Declares a folder's library, programs and tests in one way.

include(GoogleTest)

tilefuzz_precompile(standard ${CMAKE_CURRENT_LIST_DIR}/pch/Standard.h)
# For code that also goes into a shared library.
tilefuzz_precompile(shared ${CMAKE_CURRENT_LIST_DIR}/pch/Standard.h
                    -fPIC -fno-semantic-interposition)
tilefuzz_precompile(test ${CMAKE_CURRENT_LIST_DIR}/pch/Test.h)

function(_tilefuzz_configure target pch)
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(${target} PUBLIC ${ARGN} tilefuzz-llvm-support fmt::fmt)
  tilefuzz_use_precompiled(${target} ${pch})
endfunction()

# tilefuzz_library(NAME SOURCES ... [LINK ...] [PCH name]) makes tilefuzz-NAME.
function(tilefuzz_library name)
  cmake_parse_arguments(arg "" "PCH" "SOURCES;LINK" PCH standard ${ARGN})
  add_library(tilefuzz-${name} STATIC ${arg_SOURCES})
  _tilefuzz_configure(tilefuzz-${name} ${arg_PCH} ${arg_LINK})
endfunction()

# tilefuzz_program(NAME SOURCES ... [LINK ...] [PCH name]) makes bin/NAME.
function(tilefuzz_program name)
  cmake_parse_arguments(arg "" "PCH" "SOURCES;LINK" PCH standard ${ARGN})
  add_executable(${name} ${arg_SOURCES})
  _tilefuzz_configure(${name} ${arg_PCH} ${arg_LINK})
endfunction()

# tilefuzz_test(NAME SOURCES ... [LINK ...] [NEEDS programs]) makes
# test/NAME-test, which runs in the source root with TILEFUZZ_BIN naming the
# folder of the built programs.
function(tilefuzz_test name)
  cmake_parse_arguments(arg "" "" "SOURCES;LINK;NEEDS" ${ARGN})
  add_executable(${name}-test ${arg_SOURCES})
  _tilefuzz_configure(${name}-test test ${arg_LINK} GTest::gmock_main)
  set_target_properties(${name}-test PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test)
  if(arg_NEEDS)
    add_dependencies(${name}-test ${arg_NEEDS})
  endif()
  gtest_discover_tests(${name}-test
    TEST_PREFIX ${name}.
    DISCOVERY_MODE PRE_TEST
    DISCOVERY_TIMEOUT 60
    NO_PRETTY_VALUES
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    PROPERTIES ENVIRONMENT TILEFUZZ_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endfunction()
