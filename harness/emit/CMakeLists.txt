tilefuzz_library(emit
  SOURCES Confirm.cpp Legalize.cpp LegalizeCasts.cpp LegalizeLibrary.cpp
          Literals.cpp Names.cpp ScriptCheck.cpp
  LINK tilefuzz-run)
