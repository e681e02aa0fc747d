tilefuzz_library(gluon
  SOURCES Advise.cpp Dots.cpp Draw.cpp GluonTarget.cpp Layout.cpp Notation.cpp
          Plan.cpp Prepare.cpp PrintDots.cpp Printer.cpp PrintShared.cpp
          PrintTiles.cpp Probes.cpp SharedLayout.cpp
  LINK tilefuzz-triton)

tilefuzz_test(gluon
  SOURCES test/GluonTargetTest.cpp test/LayoutTest.cpp test/PrinterTest.cpp
  LINK tilefuzz-targets tilefuzz-generator
  NEEDS tilefuzz-device)
set_property(SOURCE test/GluonTargetTest.cpp APPEND PROPERTY COMPILE_DEFINITIONS
             TILEFUZZ_TEST_PYTHON="${TILEFUZZ_TEST_PYTHON}"
             TILEFUZZ_TEST_NEWEST_PYTHON="${TILEFUZZ_TEST_NEWEST_PYTHON}")
