tilefuzz_library(emit
  SOURCES ArrayListing.cpp Confirm.cpp Contention.cpp Gaps.cpp Legalize.cpp
          LegalizeCasts.cpp LegalizeLibrary.cpp Literals.cpp Names.cpp Pointers.cpp
          ScriptCheck.cpp
  LINK tilefuzz-run)
