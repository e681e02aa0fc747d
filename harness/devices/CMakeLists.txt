tilefuzz_library(devices
  SOURCES Arena.cpp
  LINK tilefuzz-run)

tilefuzz_program(tilefuzz-device
  SOURCES Driver.cpp EmulatorBackend.cpp GpuBackend.cpp
          Main.cpp
  LINK tilefuzz-devices tilefuzz-emulator)
target_include_directories(tilefuzz-device SYSTEM
                           PRIVATE ${TILEFUZZ_CUDA_INCLUDE_DIR})

# It is loaded beside any C++ runtime and any LLVM, so it has its own, hidden.
add_library(emulator-library MODULE EmulatorLibrary.cpp)
target_link_libraries(emulator-library PRIVATE tilefuzz-emulator)
target_link_options(emulator-library PRIVATE -static-libstdc++
                    LINKER:--exclude-libs,ALL LINKER:-Bsymbolic LINKER:-z,defs)
set_target_properties(emulator-library PROPERTIES OUTPUT_NAME emulator PREFIX ""
                      CXX_VISIBILITY_PRESET hidden INSTALL_RPATH "$ORIGIN"
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tilefuzz)

tilefuzz_test(devices
  SOURCES test/ArenaTest.cpp test/DeviceTest.cpp
  LINK tilefuzz-devices
  NEEDS tilefuzz-device)

add_library(mock-driver MODULE test/MockDriver.cpp)
target_include_directories(mock-driver SYSTEM
                           PRIVATE ${TILEFUZZ_CUDA_INCLUDE_DIR})
set_target_properties(mock-driver PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/mock)
add_dependencies(devices-test mock-driver)
