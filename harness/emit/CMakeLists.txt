tilefuzz_library(emit
  SOURCES Confirm.cpp Legalize.cpp LegalizeCasts.cpp Literals.cpp Names.cpp
          ScriptCheck.cpp
  LINK tilefuzz-run)
