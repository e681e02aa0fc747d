# Language level, warnings, linker and compiler cache.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# No build type defines NDEBUG: packaged LLVM has its own assertions off, so
# ours are the only ones.
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_CXX_FLAGS_RELWITHDEBINFO "-O2 -g")
set(CMAKE_CXX_FLAGS_MINSIZEREL "-Os")

# The oracle and the emulator rely on each float operation rounding once.
# With __DEPRECATED, libstdc++ 12 warns of its own stable_sort.
set(TILEFUZZ_COMPILE_OPTIONS
    -ffp-contract=off -ffunction-sections -fdata-sections
    -Wall -Wextra -Wno-missing-field-initializers -Wno-sign-compare -U__DEPRECATED
    -Werror=switch -Werror=return-type)
add_compile_options(${TILEFUZZ_COMPILE_OPTIONS})
add_link_options(-fuse-ld=lld -Wl,--gc-sections)

# These settings let one cache serve checkouts in different folders.
find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER
      env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_DEPEND=1
      CCACHE_PCH_EXTSUM=1
      CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
      ${CCACHE})
endif()
