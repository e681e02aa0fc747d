tilefuzz_library(campaign
  SOURCES Budget.cpp Campaign.cpp Capabilities.cpp Chooser.cpp Corpus.cpp
          Lanes.cpp Steering.cpp Tally.cpp
  LINK tilefuzz-triage tilefuzz-generator)

tilefuzz_test(campaign
  SOURCES test/BudgetTest.cpp test/CampaignTest.cpp test/ChooserTest.cpp
          test/CorpusTest.cpp test/ResumeTest.cpp test/SteeringTest.cpp
  LINK tilefuzz-campaign
  NEEDS tilefuzz-builtin tilefuzz-device)
