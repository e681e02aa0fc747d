tilefuzz_library(campaign
  SOURCES Baseline.cpp Budget.cpp Campaign.cpp Chooser.cpp Corpus.cpp
          Feedback.cpp Focus.cpp Guide.cpp KnownHangs.cpp Lanes.cpp LineTally.cpp
          PassFiles.cpp Payoffs.cpp Pool.cpp Precedents.cpp Rules.cpp Source.cpp
          SteeredDraws.cpp Steering.cpp Tally.cpp Tester.cpp
  LINK tilefuzz-store tilefuzz-generator)

tilefuzz_test(campaign
  SOURCES test/ArchsTest.cpp test/BudgetTest.cpp test/CampaignTest.cpp
          test/ChooserTest.cpp test/CorpusTest.cpp test/FocusTest.cpp
          test/GuideTest.cpp test/KnownHangsTest.cpp test/ResumeTest.cpp
          test/ReturnTest.cpp test/SteeredDrawsTest.cpp test/SteeringTest.cpp
  LINK tilefuzz-campaign tilefuzz-targets
  NEEDS tilefuzz-builtin tilefuzz-device)
set_property(SOURCE test/GuideTest.cpp APPEND PROPERTY COMPILE_DEFINITIONS
             TILEFUZZ_TEST_PYTHON="${TILEFUZZ_TEST_PYTHON}")
