tilefuzz_library(triage
  SOURCES Blame.cpp Cause.cpp Changes.cpp Confirm.cpp Diagnosis.cpp Dossier.cpp
          Facts.cpp FixCheck.cpp Needs.cpp Recognition.cpp Reduction.cpp
          Retry.cpp Sidestep.cpp Signature.cpp Symptom.cpp TestCommand.cpp
          Traits.cpp Trigger.cpp
  LINK tilefuzz-run tilefuzz-reduce-ir)

tilefuzz_test(triage
  SOURCES test/BlameTest.cpp test/CauseTest.cpp test/ChangesTest.cpp
          test/DiagnosisTest.cpp test/LogsTest.cpp test/OwnRunTest.cpp
          test/SidestepTest.cpp test/SignatureTest.cpp test/TriggerTest.cpp
  LINK tilefuzz-triage tilefuzz-targets tilefuzz-generator
  NEEDS tilefuzz-builtin tilefuzz-device mock-driver)
set_property(SOURCE test/BlameTest.cpp test/LogsTest.cpp APPEND PROPERTY
             COMPILE_DEFINITIONS TILEFUZZ_TEST_PYTHON="${TILEFUZZ_TEST_PYTHON}")
