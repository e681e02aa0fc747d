tilefuzz_library(gluon
  SOURCES Advise.cpp Dots.cpp Draw.cpp GluonTarget.cpp Layout.cpp Notation.cpp
          Plan.cpp Prepare.cpp PrintDots.cpp Printer.cpp PrintShared.cpp
          PrintTiles.cpp Probes.cpp SharedLayout.cpp
  LINK tilefuzz-triton)
