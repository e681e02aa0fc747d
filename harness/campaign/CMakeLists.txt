tilefuzz_library(campaign
  SOURCES Campaign.cpp Capabilities.cpp Corpus.cpp Lanes.cpp Tally.cpp
  LINK tilefuzz-triage tilefuzz-generator)
