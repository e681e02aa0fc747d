tilefuzz_program(tilefuzz
  SOURCES Arguments.cpp Case.cpp Check.cpp Compile.cpp Console.cpp Doctor.cpp
          Fuzz.cpp Main.cpp Minimize.cpp Run.cpp
  LINK tilefuzz-campaign)
set_property(SOURCE Arguments.cpp APPEND PROPERTY
             COMPILE_DEFINITIONS TILEFUZZ_VERSION="${PROJECT_VERSION}")
