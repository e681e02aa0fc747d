tilefuzz_library(campaign
  SOURCES Baseline.cpp Budget.cpp Campaign.cpp Capabilities.cpp Chooser.cpp
          Corpus.cpp Database.cpp History.cpp Journal.cpp KnownFile.cpp Lanes.cpp
          Lock.cpp Merge.cpp Sqlite.cpp Steering.cpp Tally.cpp
  LINK tilefuzz-libfuzzer tilefuzz-triage tilefuzz-generator SQLite::SQLite3)

tilefuzz_test(campaign
  SOURCES test/BudgetTest.cpp test/CampaignTest.cpp test/ChooserTest.cpp
          test/CorpusTest.cpp test/KnownFileTest.cpp test/ResumeTest.cpp
          test/SteeringTest.cpp
  LINK tilefuzz-campaign
  NEEDS tilefuzz-builtin tilefuzz-device)
