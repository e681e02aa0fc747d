tilefuzz_library(campaign
  SOURCES Budget.cpp Campaign.cpp Capabilities.cpp Chooser.cpp Corpus.cpp
          Lanes.cpp Steering.cpp Tally.cpp
  LINK tilefuzz-triage tilefuzz-generator)

tilefuzz_test(campaign
  SOURCES test/CampaignTest.cpp test/ChooserTest.cpp test/CorpusTest.cpp
  LINK tilefuzz-campaign)
