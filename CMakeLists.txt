cmake_minimum_required(VERSION 3.25)
project(tilefuzz VERSION 0.1.0 LANGUAGES C CXX)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Toolchain)
include(Dependencies)
include(PrecompiledHeaders)
include(Targets)

enable_testing()
# CTest reads this first, so that no test writes to the user's cache.
file(CONFIGURE OUTPUT CTestCustom.cmake @ONLY CONTENT
     "set(ENV{TILEFUZZ_CACHE} [==[@PROJECT_BINARY_DIR@/cache]==])\n")

add_subdirectory(program)
add_subdirectory(oracle)
add_subdirectory(generator)
add_subdirectory(compiler)
add_subdirectory(emulator)
add_subdirectory(reports)
add_subdirectory(harness)
add_subdirectory(bench)

add_test(NAME scripts
         COMMAND ${TILEFUZZ_TEST_PYTHON} -B -m pytest -q -p no:cacheprovider
                 ${PROJECT_SOURCE_DIR}/scripts/test)

include(Package)
