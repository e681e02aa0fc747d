tilefuzz_library(devices
  SOURCES Arena.cpp
  LINK tilefuzz-run)

tilefuzz_program(tilefuzz-device
  SOURCES Driver.cpp EmulatorBackend.cpp GpuBackend.cpp
          Main.cpp
  LINK tilefuzz-devices tilefuzz-emulator)
target_include_directories(tilefuzz-device SYSTEM
                           PRIVATE ${TILEFUZZ_CUDA_INCLUDE_DIR})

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
