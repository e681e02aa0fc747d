# The initial cache for conda-forge's toolchain, whose prefix is TILEFUZZ_CONDA.

# Clang's configuration file there adds linker options to every command. They
# break precompiled headers, and would leave the prefix in installed programs.
set(flags "--no-default-config --sysroot=\"${TILEFUZZ_CONDA}/x86_64-conda-linux-gnu/sysroot\"")

set(CMAKE_C_COMPILER ${TILEFUZZ_CONDA}/bin/clang CACHE FILEPATH "" FORCE)
set(CMAKE_CXX_COMPILER ${TILEFUZZ_CONDA}/bin/clang++ CACHE FILEPATH "" FORCE)
set(CMAKE_C_FLAGS ${flags} CACHE STRING "" FORCE)
set(CMAKE_CXX_FLAGS ${flags} CACHE STRING "" FORCE)
set(CMAKE_EXE_LINKER_FLAGS "-L\"${TILEFUZZ_CONDA}/lib\"" CACHE STRING "" FORCE)
set(CMAKE_SHARED_LINKER_FLAGS ${CMAKE_EXE_LINKER_FLAGS} CACHE STRING "" FORCE)
set(CMAKE_BUILD_RPATH ${TILEFUZZ_CONDA}/lib CACHE STRING "" FORCE)
set(CMAKE_PREFIX_PATH ${TILEFUZZ_CONDA} CACHE STRING "" FORCE)
