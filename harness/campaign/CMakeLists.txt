tilefuzz_library(campaign
  SOURCES Baseline.cpp Budget.cpp Campaign.cpp Chooser.cpp Corpus.cpp Lanes.cpp
          Pool.cpp Source.cpp Steering.cpp Tally.cpp
  LINK tilefuzz-store tilefuzz-generator)

tilefuzz_test(campaign
  SOURCES test/BudgetTest.cpp test/CampaignTest.cpp test/ChooserTest.cpp
          test/CorpusTest.cpp test/ResumeTest.cpp test/SteeringTest.cpp
  LINK tilefuzz-campaign tilefuzz-targets
  NEEDS tilefuzz-builtin tilefuzz-device)
